// A load, a click and a key through the stand-in for safaridriver, with its window in front, behind and hidden.
import { fileURLToPath } from 'node:url';
import { call, median, startDaemon, timed } from './support.js';

const STAND_IN = fileURLToPath(new URL('../test/stand-ins/safaridriver.js', import.meta.url));
const STATES = ['front', 'behind', 'hidden'];
const LAUNCHES = 3;
const REPEATS = 9;
const GOAL = 1.5;

async function measure(state, url, note) {
  const daemon = await startDaemon(['--engine', 'safari', '--driver-path', STAND_IN], { STAND_IN_STATE: state });
  try {
    const client = await daemon.connect();
    const repeat = async (work, tool, argsFor) => {
      for (let round = 0; round < REPEATS; round++)
        note(work, (await timed(() => call(client, tool, argsFor(round)))).ms);
    };
    await call(client, 'navigate', { url });
    await repeat('load (ms)', 'navigate', (round) => ({ url: `${url}?${round}` }));
    await repeat('click (ms)', 'click', () => ({ selector: 'button' }));
    await call(client, 'click', { selector: 'label:first-of-type input' });
    await repeat('key (ms)', 'press_key', () => ({ key: 'a' }));
    const found = await call(client, 'eval_js', { script: 'count.textContent + document.activeElement.value' });
    if (!found.includes(REPEATS + 'a'.repeat(REPEATS))) throw new Error(`Input was lost, ${state}: ${found}`);
  } finally {
    await daemon.stop();
  }
}

export async function compareWindowStates(url) {
  const samples = {};
  for (let launch = 0; launch < LAUNCHES; launch++) {
    for (const state of STATES) {
      await measure(state, url, (work, ms) => {
        samples[work] ??= Object.fromEntries(STATES.map((each) => [each, []]));
        samples[work][state].push(ms);
      });
    }
  }
  const rows = Object.entries(samples).map(([work, byState]) => {
    const [front, behind, hidden] = STATES.map((state) => Math.round(median(byState[state])));
    const ratio = Number((Math.max(behind, hidden) / front).toFixed(2));
    return [work, { front, behind, hidden, ratio, goal: GOAL, met: ratio <= GOAL }];
  });
  console.table(Object.fromEntries(rows));
  console.log('The ratio is that of the slower state to front. This is WebKitGTK behind a stand-in, and not Safari.');
}
