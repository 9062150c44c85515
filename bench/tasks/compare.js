// Whole tasks, each by the shortest sound sequence of a contender's own tools.
import { CONTENDERS, peersAmong } from '../contenders.js';
import { metered } from '../metered.js';
import { Samples } from '../samples.js';
import { scriptsFor as devtools } from './devtools.js';
import { TASKS } from './goals.js';
import { scriptsFor as ours } from './ours.js';
import { scriptsFor as playwright } from './playwright.js';
import { serveApps } from './site.js';

const LAUNCHES = 3;
const GOALS = { calls: 2 / 3, tokens: 1 / 5, ms: 1 / 2 };
const ALL = 'all five';

/** Does one task, and gives what it cost and all that was answered. */
async function attempt(name, browser, task, url) {
  const { use, cost, answers } = metered(browser);
  const ref = (label) => browser.ref(answers.join('\n'), label);
  await ({ playwright, 'playwright-tuned': playwright, devtools }[name] ?? ours)({ use, ref })[task](url);
  return { cost, answers: answers.join('\n') };
}

async function measure(name, site, pages, note) {
  const browser = await CONTENDERS[name]();
  const total = { calls: 0, tokens: 0, ms: 0 };
  try {
    await browser.load(pages.small);
    for (const [task, { title, check }] of Object.entries(TASKS)) {
      site.reset();
      const url = task === 'manual' ? pages.manual : `${site.origin}/${task}`;
      const { cost, answers } = await attempt(name, browser, task, url);
      check(site.stored, answers);
      for (const [unit, value] of Object.entries(cost)) {
        note(`${title} (${unit})`, value);
        total[unit] += value;
      }
    }
    for (const [unit, value] of Object.entries(total)) note(`${ALL} (${unit})`, value);
  } finally {
    await browser.stop();
  }
}

export async function compareTasks(names, pages) {
  const site = await serveApps();
  const samples = new Samples();
  for (let launch = 0; launch < LAUNCHES; launch++)
    for (const name of names) await measure(name, site, pages, samples.of(name));
  site.close();
  const titles = [...Object.values(TASKS).map(({ title }) => title), ALL];
  const goals = Object.entries(GOALS).flatMap(([unit, goal]) =>
    titles.map((title) => [`${title} (${unit})`, { webkitgtk: goal, minibrowser: goal }]),
  );
  samples.print(Object.fromEntries(goals), peersAmong(names));
}
