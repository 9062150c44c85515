// Whole tasks, each by the shortest sound sequence of a contender's own tools.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { CONTENDERS, peersAmong } from '../contenders.js';
import { Samples } from '../samples.js';
import { pause, timed } from '../support.js';
import { scriptsFor as devtools } from './devtools.js';
import { TASKS } from './goals.js';
import { scriptsFor as ours } from './ours.js';
import { scriptsFor as playwright } from './playwright.js';
import { serveApps } from './site.js';

const LAUNCHES = 3;
const GOALS = { calls: 2 / 3, tokens: 1 / 3, ms: 1 / 4 };
const ALL = 'all five';

/** Does one task, and gives what it cost and all that was answered. */
async function attempt(name, browser, task, url) {
  const cost = { calls: 0, tokens: 0, ms: 0 };
  const answers = [];
  const use = async (tool, given = {}) => {
    await pause();
    const { result, ms } = await timed(() => browser.use(tool, given));
    cost.calls++;
    cost.tokens += countTokens(tool) + countTokens(JSON.stringify(given)) + countTokens(result);
    cost.ms += ms;
    answers.unshift(result);
    return result;
  };
  const ref = (label) => browser.ref(answers.join('\n'), label);
  await ({ playwright, devtools }[name] ?? ours)({ use, ref })[task](url);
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
