/** Evidence keeps what matters, and says "nothing changed" only where nothing could have been missed. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';

const browser = useBrowser({ args: ['--allow', 'download'] });
const whole = async (tool, args) => {
  const { text, notes } = await browser.agent.result(tool, args);
  return `${text}\n${notes}`;
};
const evidenceOf = async (html) => {
  await browser.open(html);
  return browser.agent.call('click', { selector: '#go' });
};
const button = (script) => `<p><button id=go onclick="${script}">Go</button></p><p id=out></p>`;

describe('a move', () => {
  test.for([
    [
      'regions',
      '<section aria-label=Pool><p>One<p id=item>Two</section><section aria-label=Mine id=to></section>',
      /moved: Two, now in region "Mine"/,
    ],
    ['plain lists', '<ul><li>One<li id=item>Two</ul><ul id=to></ul>', /moved: Two, now in #to/],
    [
      'lists under headings',
      '<h2>Open</h2><ul><li id=item>Two</ul><h2>Done</h2><ul id=to></ul>',
      /moved: Two, now in "Done"/,
    ],
    ['places in one list', '<ul id=to><li id=item>One<li>Two</ul>', /the order changed, first at: Two/],
  ])('between %s is told', async ([, html, expected]) => {
    expect(await evidenceOf(html + button("to.append(document.getElementById('item'))"))).toMatch(expected);
  });

  test('is told beside another change', async () => {
    const evidence = await evidenceOf(
      `<ul id=list><li>One<li>Two</ul>${button("list.append(list.firstChild); out.append('Sorted')")}`,
    );
    expect(evidence).toMatch(/the order changed.*\n\+ Sorted/);
  });
});

describe('work that shows no end', () => {
  const worker = (code) =>
    `<script>const worker = new Worker('data:text/javascript,${code}'); worker.onmessage = ({ data }) => out.append(data)</script>`;

  test("a worker's answer is waited for, and its silence is named", async () => {
    const answering = worker('onmessage = () => setTimeout(() => postMessage("2 mistakes"), 100)');
    expect(await evidenceOf(button('worker.postMessage(1)') + answering)).toMatch(/\n\+ 2 mistakes$/);
    expect(await evidenceOf(button("worker.postMessage(1); out.append('Checking')") + worker(''))).toMatch(
      /a message was sent to a worker, and no answer has come/,
    );
  });

  test("a WebSocket's answer is waited for", async () => {
    browser.site.server.once('upgrade', ({ headers }, socket) => {
      const accept = createHash('sha1')
        .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
        .digest('base64');
      socket.write(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      socket.on('error', () => {}).once('data', () => setTimeout(() => socket.end('\x81\x07Refused', 'latin1'), 100));
    });
    const script = `<script>const socket = new WebSocket('ws://' + location.host); go.disabled = true;
      socket.onopen = () => (go.disabled = false); socket.onmessage = ({ data }) => out.append(data)</script>`;
    expect(await evidenceOf(button("socket.send('bid')") + script)).toMatch(/\n\+ Refused$/);
    const { id } = (await browser.agent.json('network_log')).findLast(({ kind }) => kind === 'websocket');
    expect((await browser.agent.json('network_log', { id })).messages).toMatchObject([
      { direction: 'sent', data: 'bid' },
      { direction: 'received', data: 'Refused' },
    ]);
  });

  test('an import() is waited for, or named', async () => {
    const quick = browser.site.route('/quick.js', (response) =>
      setTimeout(() => response.setHeader('content-type', 'text/javascript').end('out.append("Loaded")'), 200),
    );
    expect(await evidenceOf(button(`import('${quick}')`))).toMatch(/\n\+ Loaded$/);
    const file = browser.site.file('/app.js', `go.onclick = () => import('${browser.site.held('/slow.js').url}')`, {
      'content-type': 'text/javascript',
    });
    expect(await evidenceOf(`${button('')}<script src=${file}></script>`)).toMatch(
      /no change was seen.*\nnot followed: .*import\(\)/,
    );
  });

  test.for([
    ["chart.getContext('2d').strokeRect(9, 9, 50, 50)", /not followed: a canvas was drawn on/],
    ['setTimeout(() => {}, 45000)', /set for later, so more may follow: a timer of 45000 ms/],
    ["localStorage.setItem('a', 1)", /storage was written/],
    [
      "document.querySelector('svg').innerHTML = '<circle r=9 />'",
      /the document changed in a way that its outline does not show/,
    ],
    ["row.style.justifyContent = 'end'", /may have moved on the screen/],
  ])('%s is named', async ([script, expected]) => {
    const evidence = await evidenceOf(
      `${button(script)}<canvas id=chart></canvas><svg></svg><p id=row style="display: flex"><b>A</b><b>B</b></p>`,
    );
    expect(evidence).toMatch(/\nno change was seen/);
    expect(evidence).toMatch(expected);
  });

  test('so is a key in a password field', async () => {
    await browser.open('<input type=password value=secret>');
    expect(await browser.agent.call('press_key', { selector: 'input', key: 'x' })).toMatch(
      /\nno change was seen.*\n.*a field took input/,
    );
  });
});

test.for([
  [
    'alone',
    '<button id=go onclick="go.className = `on`">Go</button>',
    '.on ~ div b { color: white }',
    /\+ \(hidden: "Offer"\)/,
  ],
  [
    'beside another change',
    '<input id=go type=checkbox>',
    ':checked ~ div b::after { content: " ends today" }',
    /\+ Offer ends today/,
  ],
])('a change by CSS on a large page is seen %s', async ([, control, rule, expected]) => {
  expect(
    await evidenceOf(
      `<style>${rule}</style>${control}<div><p><b>Offer</b></p>${'<p><i>Row</i></p>'.repeat(1100)}</div>`,
    ),
  ).toMatch(expected);
});

test('a failed request comes before harmless ones, and an alert before a flood of lines', async () => {
  browser.site.route('/ok', (response) => response.end());
  const script = `<script>async function save() {
    for (const path of ['/ok', '/ok?1', '/ok?2', '/missing']) await fetch(path, { method: path == '/ok?1' ? 'PUT' : 'POST' });
    out.innerHTML = Array.from({ length: 200 }, (_, row) => '<div>A fairly long line, number ' + row + '</div>').join('') + '<p role=alert>Not saved</p>';
  }</script>`;
  expect(await evidenceOf(button('save()') + script)).toMatch(
    /\nrequest: POST \S+missing 404\n\+ alert\n\+ Not saved\nrequest: POST \S+ok 200 \(2 times\)/,
  );
});

test.for([
  ['is added', "out.innerHTML = '<b role=alert>That name is taken</b>'; setTimeout(() => (out.innerHTML = ''), 300)"],
  ['is uncovered', 'toast.hidden = false; setTimeout(() => (toast.hidden = true), 300)'],
  [
    'lasts for an animation',
    "out.innerHTML = toast.innerHTML; out.animate({ width: 0 }, 600).onfinish = () => (out.innerHTML = '')",
  ],
])('a toast that %s and goes during the wait is told', async ([, script]) => {
  expect(await evidenceOf(`${button(script)}<p id=toast hidden>That name is taken</p>`)).toMatch(
    /\n\+ That name is taken \(gone again\)/,
  );
});

describe('downloads', () => {
  const start = (address) =>
    `Object.assign(document.createElement('a'), { download: 'bill-' + n + '.txt', href: ${address} }).click()`;

  test.for(["'data:text/plain,' + n", 'window.URL.createObjectURL(new Blob([n]))'])(
    'eight at once are all saved: %s',
    async (address) => {
      const evidence = await evidenceOf(button(`for (let n = 1; n <= 8; n++) ${start(address)}`));
      const paths = [...evidence.matchAll(/^download: (.*)/gm)].map(([, path]) => path);
      expect(paths.map((path) => readFileSync(path, 'utf8')).join('')).toBe('12345678');
    },
  );

  test('those beyond the limit are counted', async () => {
    const evidence = await evidenceOf(button(`for (let n = 1; n <= 53; n++) ${start("'data:text/plain,' + n")}`));
    expect(evidence.match(/^download: /gm)).toHaveLength(50);
    expect(evidence).toContain('download of "3 more files": unsupported');
  });

  test('one that begins after the answer is named by the next', async () => {
    const signal = browser.site.held('/signal');
    const script = `setTimeout(() => fetch('/signal').then(() => { const n = 9; ${start("'data:text/plain,9'")}; out.append('Ready') }), 1500)`;
    await evidenceOf(button(script));
    signal.release();
    let told = await whole('wait_for', { text: 'Ready' });
    // Our window makes such a download itself, a moment after the page has asked for it.
    const withNext = async () => {
      told += await whole('current_url');
      return told;
    };
    if (hasOwnWindow) await expect.poll(withNext).toContain('Not saved');
    expect(told).toMatch(/Not saved.*"bill-9\.txt"/);
  });
});

test('every reading of a page that is still arriving says so', async () => {
  let finish = () => {};
  const url = browser.site.route('/stream', (response) => {
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .write(`<table><tr><th>Half<tr><td>First</tr>${' '.repeat(4000)}`);
    finish = () => response.end('<tr><td>Second</table>');
  });
  expect(await browser.agent.error('navigate', { url, timeout_ms: 1000 })).toMatch(/^timeout/);
  const readings = [
    ['read_table'],
    ['read_text'],
    ['read_page'],
    ['accessibility_tree'],
    ['find', { query: 'Second' }],
    ['find_in_page', { query: 'Second' }],
    ['list_links'],
    ['get_element', { selector: 'tfoot' }],
    ['read_text', { selector: 'tfoot' }],
    ['eval_js', { script: '1' }],
    ['read_table', { filename: 'half.csv' }],
  ];
  for (const [tool, args] of readings) expect(await whole(tool, args), tool).toContain('The page is still loading');
  expect(readFileSync(await browser.agent.call('read_text', { filename: 'half' }), 'utf8')).toContain(
    'The page is still loading',
  );
  expect(await browser.agent.error('wait_for', { text: 'Second', gone: true, timeout_ms: 0 })).toContain(
    'still loading',
  );
  finish();
  await browser.agent.call('wait_for', { idle: true, idle_ms: 0 });
  expect(await whole('read_table')).toBe('[{"Half":"First"},{"Half":"Second"}]\n');
});

test("text that CSS writes is read, and a tooltip's only while it shows", async () => {
  await browser.open(`<style>td::after { content: attr(data-state) } .late::before { content: 'Overdue: ' } .late::after { content: 'Tip'; opacity: 0 }</style>
    <table><tr><th>Invoice<th>State<tr><td>17<td data-state=Unpaid></table><p class=late>Invoice 12</p>`);
  for (const tool of ['read_text', 'read_page', 'accessibility_tree'])
    expect(await browser.agent.call(tool), tool).toMatch(/Unpaid.*Overdue: Invoice 12$/s);
  expect(await browser.agent.json('read_table')).toEqual([{ Invoice: '17', State: 'Unpaid' }]);
});
