// The same work through a real MCP client on our two Linux engines and on the two peers. Names as arguments choose among them.
import { existsSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { CHROMIUM, installPeers, OURS, THEIRS } from './contenders.js';
import { FIELD_COUNT, PYTHON_DOCS, servePages } from './pages.js';
import { memoryOf, processorUseOf } from './processes.js';
import { median, timed } from './support.js';
import { compareWindowStates } from './window-states.js';

/** Each contender is started this often, in turn with the others, so that all meet the same noise. */
const LAUNCHES = 5;
const REPEATS = FIELD_COUNT;
const IDLE_SECONDS = 2;
const GOALS = {
  'click, settled (ms)': 1 / 3,
  'evaluate (ms)': 1 / 10,
  'fill an empty field (ms)': 1,
  'fill over a value (ms)': 1,
  'load a small page (ms)': 1,
  'screenshot (ms)': 1,
  'outline of an article (ms)': 1 / 2,
  'its tokens': 1 / 2,
  'launch to first page (ms)': 1,
  'memory, PSS (MB)': 1,
};

function check(result, expected, what) {
  if (!result.includes(expected)) throw new Error(`${what} did not work: ${result.slice(0, 300)}`);
}

async function measure(start, pages, note, withTables) {
  const repeat = async (name, task) => {
    let last;
    for (let round = 0; round < REPEATS; round++) {
      last = await timed(() => task(round));
      note(name, last.ms);
    }
    return last.result;
  };
  const clickOften = async (name, outline) => {
    const button = browser.ref(outline, 'button "Add one"');
    await repeat(name, () => browser.click(button));
    check(await browser.evaluate(`'count ' + count.textContent`), `count ${REPEATS}`, 'Clicking');
  };
  const started = performance.now();
  const browser = await start();
  try {
    await browser.load(pages.small);
    note('launch to first page (ms)', performance.now() - started);
    await repeat('load a small page (ms)', (round) => browser.load(`${pages.small}?${round}`));
    const outline = await browser.outline();
    await clickOften('click, settled (ms)', outline);
    const field = (round) => browser.ref(outline, `textbox "Name ${round} ?"`);
    const values = () => browser.evaluate(`[...document.querySelectorAll('input')].map(({ value }) => value).join()`);
    const each = (name) => Array.from({ length: REPEATS }, (_, round) => `${name} ${round}`).join();
    await repeat('fill an empty field (ms)', (round) => browser.fill(field(round), `Ada ${round}`));
    check(await values(), each('Ada'), 'Filling');
    await repeat('fill over a value (ms)', (round) => browser.fill(field(round), `Grace ${round}`));
    check(await repeat('evaluate (ms)', values), each('Grace'), 'Filling again');
    await repeat('screenshot (ms)', () => browser.screenshot());
    await browser.load(pages.article);
    const article = await repeat('outline of an article (ms)', () => browser.outline());
    check(article, 'Report a Bug', 'The outline');
    note('its tokens', countTokens(article));
    note('memory, PSS (MB)', memoryOf(browser.pid));
    await browser.load(pages.small);
    note('processor while idle (% of a core)', await processorUseOf(browser.pid, IDLE_SECONDS));
    for (const elements of withTables ? [3000, 30_000] : []) {
      await browser.load(pages.table(elements));
      note(`first click, unread, ${elements} elements (ms)`, (await timed(() => browser.click('button'))).ms);
      await browser.load(pages.table(elements));
      await clickOften(
        `click, ${elements} elements (ms)`,
        await repeat(`outline, ${elements} elements (ms)`, () => browser.outline()),
      );
    }
  } finally {
    await browser.stop();
  }
}

const docs = PYTHON_DOCS.find(existsSync);
const known = [...Object.keys({ ...OURS, ...THEIRS }), 'stand-in'];
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
const names = asked.filter((name) => name !== 'stand-in');
const unknown = names.find((name) => !OURS[name] && !THEIRS[name]);
const peers = names.filter((name) => THEIRS[name]);
if (unknown || !docs || (peers.length > 0 && !existsSync(CHROMIUM))) {
  console.error(
    unknown
      ? `There is no "${unknown}"; choose among ${known.join(', ')}.`
      : 'Run: sudo apt-get install chromium python3.11-doc',
  );
  process.exit(2);
}
if (peers.length > 0) installPeers();

const samples = {};
const pages = await servePages(docs);
for (let launch = 0; launch < LAUNCHES; launch++) {
  for (const name of names) {
    const note = (work, value) => {
      samples[work] ??= {};
      samples[work][name] = [...(samples[work][name] ?? []), value];
    };
    await measure(OURS[name] ?? THEIRS[name], pages, note, name in OURS);
  }
}

const rows = {};
for (const work of new Set([...Object.keys(GOALS), ...Object.keys(samples)])) {
  const medians = Object.fromEntries(
    Object.entries(samples[work] ?? {}).map(([name, values]) => [name, median(values)]),
  );
  rows[work] = Object.fromEntries(Object.entries(medians).map(([name, value]) => [name, Math.round(value)]));
  if (!GOALS[work] || peers.length === 0 || !medians.webkitgtk) continue;
  const ratio = medians.webkitgtk / Math.min(...peers.map((name) => medians[name]));
  Object.assign(rows[work], {
    ratio: Number(ratio.toFixed(2)),
    goal: Number(GOALS[work].toFixed(2)),
    met: ratio <= GOALS[work],
  });
}
if (names.length > 0) console.table(rows);
if (peers.length > 0)
  console.log('The ratio is that of webkitgtk, the default engine, to the better peer. The peers run Chromium.');
if (asked.includes('stand-in')) await compareWindowStates(pages.small);
pages.close();
