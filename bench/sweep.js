// Each tool that works on a page, once on a small page and once on a long manual, to find the slowest.
import { CONTENDERS, oursAmong } from './contenders.js';
import { Samples } from './samples.js';
import { pause, timed } from './support.js';

const ADD_CONTROLS = `document.body.insertAdjacentHTML('afterbegin',
  '<input id=own><button id=go>Go</button><select id=pick><option>a<option>b</select><table id=grid><tr><th>A<tr><td>1</table>')`;
const CALLS = [
  ['eval_js', { script: ADD_CONTROLS }],
  ['accessibility_tree'],
  ['find', { query: 'string methods' }],
  ['read_page'],
  ['read_text'],
  ['read_table', { selector: '#grid' }],
  ['find_in_page', { query: 'the' }],
  ['get_element', { selector: '#go' }],
  ['hover', { selector: '#go' }],
  ['click', { selector: '#go' }],
  ['fill', { selector: '#own', value: 'Ada' }],
  ['type_text', { selector: '#own', text: ' Lovelace' }],
  ['press_key', { key: 'Tab' }],
  ['fill_form', { fields: [{ selector: '#pick', value: 'b' }] }],
  ['scroll'],
  ['wait_for', { text: 'Go' }],
  ['screenshot'],
  ['screenshot', { full_page: true }, 'screenshot of the full page'],
  ['pdf_export'],
  ['audit'],
  ['console_logs'],
  ['network_log'],
  ['get_cookies'],
  ['list_tabs'],
  ['reload'],
  ['back'],
  ['forward'],
  ['list_links'],
  ['list_forms'],
  ['page_metadata'],
  ['inspect_page'],
];

export async function sweepTools(names, pages) {
  const samples = new Samples();
  for (const name of oursAmong(names)) {
    const browser = await CONTENDERS[name]();
    try {
      await browser.load(`${pages.small}?first`);
      for (const size of ['small', 'manual']) {
        const note = samples.of(`${name}, ${size}`);
        note('navigate (ms)', (await timed(() => browser.load(pages[size]))).ms);
        for (const [tool, given, work = tool] of CALLS) {
          await pause();
          note(`${work} (ms)`, (await timed(() => untilDone(browser, tool, given))).ms);
        }
      }
    } finally {
      await browser.stop();
    }
  }
  samples.print({});
}

async function untilDone({ use }, tool, given) {
  return use(tool, given).catch((error) => {
    const [, id] = /in_progress.*id "(\w+)"/.exec(error.message) ?? [];
    return id ? untilDone({ use }, 'resume', { id }) : Promise.reject(error);
  });
}
