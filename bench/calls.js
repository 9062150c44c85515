// Single calls as an agent makes them: from a fresh server's first call on, and with a pause before each.
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { CONTENDERS, peersAmong } from './contenders.js';
import { memoryOf, processorUseOf } from './processes.js';
import { against, rounded, Samples } from './samples.js';
import { check, pause, timed } from './support.js';

/** Each contender is started this often, in turn with the others, so that all meet the same noise. */
const LAUNCHES = 3;
const REPEATS = 3;
/** Node collects its garbage in full once, some seconds after the last work. */
const BEFORE_IDLE_MS = 30_000;
const IDLE_SECONDS = 30;
const IDLE = 'processor while idle (% of a core)';
const IDLE_GOAL = 1;

const goals = (webkitgtk, minibrowser) => ({ webkitgtk, minibrowser });
const GOALS = {
  'click, settled (ms)': goals(0.5, 0.75),
  'evaluate (ms)': goals(0.8, 0.9),
  'fill an empty field (ms)': goals(0.6, 0.9),
  'fill over a value (ms)': goals(0.6, 0.9),
  'load a small page (ms)': goals(0.4, 0.7),
  'screenshot (ms)': goals(0.7, 0.9),
  'outline of an article (ms)': goals(0.35, 0.5),
  'its tokens': goals(1 / 3, 1 / 3),
  'launch to first page (ms)': goals(0.7, 1),
  'memory, PSS (MB)': goals(0.8, 0.9),
};

async function measure(start, pages, note, noteCommands, measuresIdle) {
  const repeat = async (work, task) => {
    let last;
    for (let round = 0; round < REPEATS; round++) {
      await pause();
      const before = browser.commandsSent?.();
      last = await timed(() => task(round));
      note(`${work} (ms)`, last.ms);
      if (browser.commandsSent) noteCommands(work, browser.commandsSent() - before);
    }
    return last.result;
  };
  const started = performance.now();
  const browser = await start();
  try {
    await browser.load(pages.small);
    note('launch to first page (ms)', performance.now() - started);
    await repeat('load a small page', (round) => browser.load(`${pages.small}?${round}`));
    const outline = await browser.outline();
    await repeat('click, settled', () => browser.click(browser.ref(outline, 'button "Add one"')));
    const field = (round) => browser.ref(outline, `textbox "Name ${round} ?"`);
    const values = () =>
      browser.evaluate(
        `[count.textContent, ...[...document.querySelectorAll('input')].map(({ value }) => value)].join()`,
      );
    const each = (name) => [REPEATS, ...Array.from({ length: REPEATS }, (_, round) => `${name} ${round}`)].join();
    await repeat('fill an empty field', (round) => browser.fill(field(round), `Ada ${round}`));
    check(await values(), each('Ada'), 'Clicking and filling');
    await repeat('fill over a value', (round) => browser.fill(field(round), `Grace ${round}`));
    check(await repeat('evaluate', values), each('Grace'), 'Filling again');
    await repeat('screenshot', () => browser.screenshot());
    await browser.load(pages.article);
    const article = await repeat('outline of an article', () => browser.outline());
    check(article, 'Report a Bug', 'The outline');
    note('its tokens', countTokens(article));
    note('memory, PSS (MB)', memoryOf(browser.pid));
    if (!measuresIdle) return;
    await browser.load(pages.small);
    await sleep(BEFORE_IDLE_MS);
    note(IDLE, await processorUseOf(browser.pid, IDLE_SECONDS));
  } finally {
    await browser.stop();
  }
}

export async function compareCalls(names, pages) {
  const [samples, commands] = [new Samples(), new Samples()];
  for (let launch = 0; launch < LAUNCHES; launch++) {
    for (const name of names)
      await measure(
        CONTENDERS[name],
        pages,
        samples.of(name),
        commands.of(name),
        launch === 0 && !peersAmong(names).includes(name),
      );
  }
  const peers = peersAmong(names);
  samples.print(GOALS, peers);
  for (const [name, use] of Object.entries(samples.mediansOf(IDLE)))
    if (!peers.includes(name)) console.log(`${name} idles at ${rounded(use)}% of a core${against(use, IDLE_GOAL)}.`);
  console.log('WebDriver commands in one call. The counts of minibrowser are those that Safari is sent too.');
  commands.print({});
}
