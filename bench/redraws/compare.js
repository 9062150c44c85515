// Two tasks on applications that redraw their whole view. The agent reads the outline again only when it has to.
import { strictEqual } from 'node:assert';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { CONTENDERS, oursAmong } from '../contenders.js';
import { metered } from '../metered.js';
import { Samples } from '../samples.js';
import { call } from '../support.js';
import { bundle } from '../tasks/site.js';

const STYLE = `.overlay { position: fixed; inset: 0; background: #0008; display: grid; place-items: center }
.overlay > div, .menu { background: white; padding: 8px } .menu { position: absolute } .toast { position: fixed; top: 0; right: 0 }`;

const moreOf = (row) => ({ control: `${row}"[^]{0,120}?button "More"` });
const press = (name, outcome) => ({ control: `(?:button|menuitem) "${name}"`, outcome });
const enter = (name, value) => ({ control: `textbox "${name}"`, value });
const assign = (row, person) => [
  moreOf(row),
  press('Assign'),
  enter('Person', person),
  press('Save', `Assigned to ${person}`),
];
const resolve = (row) => [moreOf(row), press('Resolve', `Resolved: ${row}`)];
const order = (row, amount) => [
  moreOf(row),
  press('Order'),
  enter('Amount', amount),
  press('Send', `Ordered ${amount}`),
];
const archive = (row) => [moreOf(row), press('Archive', `Archived ${row}`)];

/** Each app writes what has been done into `window.done`. */
const TASKS = {
  'help-desk': {
    steps: [
      assign('VPN drops on floor 2', 'Ana'),
      resolve('Badge lost on floor 1'),
      assign('Slow wiki on floor 4', 'Bo'),
      resolve('VPN drops on floor 2'),
      resolve('Printer jam on floor 3'),
    ],
    done: '4:Nobody:Resolved,7:Ana:Resolved,12:Nobody:Resolved,23:Bo:Open',
  },
  stock: {
    steps: [
      order('Hinges size 10', '40'),
      archive('Bolts size 4'),
      order('Dowels size 28', '75'),
      archive('Washers size 17'),
      archive('Brackets size 21'),
    ],
    done: '0:archived,6:40,13:archived,17:archived,24:75',
  },
};

const bareLines = (text) => text.split('\n').map((line) => line.replace(/ ?\[e\d+\]|^\+/g, '').trim());

/** A `+` line is a repeat if the page showed it at least as often before the step. */
function countRepeats(answer, before, after) {
  const added = bareLines(answer.match(/^\+ .*/gm)?.join('\n') ?? '').filter(Boolean);
  const times = (line, outline) => outline.filter((each) => each.includes(line)).length;
  return {
    added: added.length,
    repeats: added.filter((line) => times(line, before) >= Math.max(1, times(line, after))).length,
  };
}

async function attempt(browser, url, { steps, done }) {
  const { use, cost, answers } = metered(browser);
  const figures = { rereads: 0, '+ lines': 0, 'of which repeats': 0 };
  // A second agent, so that looking costs the first nothing and shows it nothing.
  const onlooker = await browser.daemon.connect();
  const look = async () => bareLines(await call(onlooker, 'accessibility_tree', { tab: 't1' }));
  const reread = () => {
    figures.rereads++;
    return use('accessibility_tree');
  };
  const used = new Set();
  const refOf = (control) => {
    const pattern = new RegExp(`${control}[^[\\n]*\\[(e\\d+)`);
    // Menus and dialogs close, so only the answers since the last outcome can show theirs.
    const fresh = control.includes('More') ? answers : answers.filter((each) => !used.has(each));
    return fresh.map((answer) => pattern.exec(answer.replace(/^- .*/gm, ''))?.[1]).find(Boolean);
  };
  await use('navigate', { url, outline: true });
  for (const { control, value, outcome } of steps.flat()) {
    const before = await look();
    const act = () => use(value ? 'fill' : 'click', { selector: refOf(control), value });
    if (!refOf(control)) await reread();
    const answer = await act().catch((error) =>
      /stale_ref/.test(error.message) ? reread().then(act) : Promise.reject(error),
    );
    const { added, repeats } = countRepeats(answer, before, await look());
    figures['+ lines'] += added;
    figures['of which repeats'] += repeats;
    if (outcome && !answer.includes(outcome)) await reread();
    if (outcome) for (const each of answers) used.add(each);
  }
  strictEqual(await call(onlooker, 'eval_js', { script: 'window.done', tab: 't1' }), done);
  return { ...cost, ...figures };
}

export async function compareRedraws(names) {
  const folder = new URL('apps/', import.meta.url);
  const scripts = new Map(await Promise.all(Object.keys(TASKS).map((app) => bundle(app, folder))));
  const server = createServer(({ url }, response) => {
    const page = `<!doctype html><style>${STYLE}</style><main></main><script src="${url}.js"></script>`;
    response
      .setHeader('content-type', scripts.has(url) ? 'text/javascript' : 'text/html')
      .end(scripts.get(url) ?? page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const samples = new Samples();
  for (const name of oursAmong(names)) {
    const browser = await CONTENDERS[name]();
    try {
      for (const [app, task] of Object.entries(TASKS)) {
        const figures = await attempt(browser, `http://127.0.0.1:${server.address().port}/${app}`, task);
        for (const [unit, value] of Object.entries(figures)) samples.of(name)(`${app} (${unit})`, value);
      }
    } finally {
      await browser.stop();
    }
  }
  server.close().closeAllConnections();
  samples.print({});
}
