// How the cost of a call grows with the page, on our own engines.
import { CONTENDERS, oursAmong } from './contenders.js';
import { against, Samples } from './samples.js';
import { check, pause, timed } from './support.js';

const ROUNDS = 3;
const SIZES = [3000, 30_000];
const FIRST_CLICK = 'first click on an unread table';
const FIRST_CLICK_GOAL_MS = 300;
const WHOLE = { max_chars: 1_000_000 };

async function measure({ use, load }, pages, size, note) {
  const time = async (work, tool, given, expected) => {
    await pause();
    const { result, ms } = await timed(() => use(tool, given));
    check(result, expected, work);
    note(`${work}, ${size} elements (ms)`, ms);
  };
  const click = { selector: 'button' };
  await load(pages.table(size));
  await time(FIRST_CLICK, 'click', click, '+ 1');
  await time('next click', 'click', click, '+ 2');
  await time('outline of the table', 'accessibility_tree', WHOLE, `Item ${size / 6 - 1}`);
  await load(pages.table(size));
  const { result, ms } = await timed(() => use('click', click));
  check(result, '+ 1', 'A click without a pause');
  note(`first click with no pause after the load, ${size} elements (ms)`, ms);
  await load(pages.links(size));
  await time('outline of a list of links', 'accessibility_tree', WHOLE, `Item ${size / 2 - 1}`);
  await time('read_page of that list', 'read_page', WHOLE, `Item ${size / 2 - 1}`);
}

export async function compareSizes(names, pages) {
  const samples = new Samples();
  for (const name of oursAmong(names)) {
    const browser = await CONTENDERS[name]();
    try {
      for (let round = 0; round < ROUNDS; round++)
        for (const size of SIZES) await measure(browser, pages, size, samples.of(name));
    } finally {
      await browser.stop();
    }
  }
  samples.print({});
  for (const [name, ms] of Object.entries(samples.mediansOf(`${FIRST_CLICK}, ${SIZES.at(-1)} elements (ms)`)))
    console.log(`On ${name}, the ${FIRST_CLICK} takes ${Math.round(ms)} ms${against(ms, FIRST_CLICK_GOAL_MS)}.`);
}
