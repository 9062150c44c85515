/** What an action waits for, where its work looks like a poll or goes on elsewhere. */

import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const click = (selector) => browser.agent.call('click', { selector });
const SLEEP = 'const sleep = (ms) => new Promise((done) => setTimeout(done, ms));';

beforeAll(() => {
  browser.site.route('/api', (response) => setTimeout(() => response.end('{}'), 330));
});

const ASKS = {
  'other bodies': "(await fetch('/api', { method: 'POST', body: step })).json()",
  'other queries': "(await fetch('/api?step=' + step)).json()",
  'Request objects': "fetch(new Request('/api', { method: 'POST', body: step }))",
  XHR: "new Promise((onload) => { const xhr = Object.assign(new XMLHttpRequest(), { onload }); xhr.open('POST', '/api'); xhr.send(step) })",
};
const chain = (ask) => `<button onclick="pay()">Pay</button><p id=out></p><script>async function pay() {
  for (const step of ['check', 'reserve', 'pay', 'confirm']) await ${ask};
  out.textContent = 'Payment failed';
}</script>`;

test.for(Object.entries(ASKS))('a chain of requests to one path is waited for: %s', async ([, ask]) => {
  await browser.open(chain(ask));
  expect(await click('button')).toMatch(/\n\+ Payment failed$/);
});

test('a wait for a job is named, and is no reason to hold up the next action', async () => {
  await browser.open(`<button onclick="watch()">Export</button><a onclick="this.append('!')">Other</a><script>${SLEEP}
    async function watch() { for (;;) await fetch('/api').then(() => sleep(50)) }</script>`);
  expect(await click('button')).toMatch(
    /^clicked\nno change was seen\nstill repeating, so more may follow: (a timer|GET \S+\/api)$/,
  );
  expect(await click('a')).not.toMatch(/repeating|not finished/);
});

thorough('a long poll that each action begins anew holds up only the first', async () => {
  browser.site.held('/events');
  await browser.open(`<button onclick="listen(count++)">Next</button><p id=out>0</p><script>let count = 1, last;
    function listen(room) { last?.abort(); last = new AbortController(); fetch('/events?room=' + room, last).catch(() => {});
      setTimeout(() => out.append(' and waited'), 4000) }</script>`);
  expect(await click('button')).toMatch(/not finished yet: GET \S+room=1.*waited/s);
  const second = await click('button');
  expect(second).toMatch(/not finished yet: GET \S+room=2/);
  expect(second).not.toContain('waited');
});

test('a poll that varies its pause and its address is named too', async () => {
  await browser.open(`<button onclick="watch()">Export</button><script>${SLEEP}
    async function watch() { for (;;) await fetch('/none?' + Date.now(), { method: 'HEAD' }).then(() => sleep(200 + Math.random() * 200)) }</script>`);
  expect(await click('button')).toMatch(/\nstill repeating, so more may follow: a timer$/);
});

test.for([
  ['setInterval(() => {}, 300)', 'no change was seen\nset for later, so more may follow: an interval of 300 ms'],
  ['setTimeout(() => {}, 5000)', 'no change was seen\nset for later, so more may follow: a timer of 5000 ms'],
  ['clearTimeout(setTimeout(() => {}, 5000))', 'nothing changed'],
  ["setTimeout(() => {}, 60000); document.body.append('Saved')", '+ Saved'],
  [
    "setTimeout(() => {}, 5000); document.body.append('Saved')",
    '+ Saved\nset for later, so more may follow: a timer of 5000 ms',
  ],
])('what is set for later is named: %s', async ([script, evidence]) => {
  await browser.open(`<p><button onclick="${script}">Go</button></p>`);
  expect(await click('button')).toBe(`clicked\n${evidence}`);
});

test.for([
  'new Promise((onload) => Object.assign(new FileReader(), { onload }).readAsDataURL(new Blob([bytes])))',
  'new Blob([bytes]).text()',
  "crypto.subtle.digest('SHA-512', bytes)",
  `new Promise((oncomplete) => Object.assign(indexedDB.open('notes' + Math.random()), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore('all'),
    onsuccess: ({ target }) =>
      Object.assign(target.result.transaction('all', 'readwrite'), { oncomplete }).objectStore('all').put(bytes, 1) }))`,
])('slow work within the browser is waited for: %#', async (step) => {
  await browser.open(`<p><button>Go</button></p><script>const bytes = new Uint8Array(1e7);
    document.querySelector('button').onclick = () => ${step}.then(() => document.body.append('Stored'))</script>`);
  expect(await click('button')).toBe('clicked\n+ Stored');
});

test('a check that each field starts is waited for at every field', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  await browser.open(`<form oninput="check(event.target)">${ids.map((id) => `<input id=${id}>`).join('')}</form><script>
    const check = (field) => setTimeout(() => field.value === 'bad' && (field.value = ''), 350)</script>`);
  const fields = ids.map((id) => ({ selector: `#${id}`, value: id === 'd' ? 'bad' : 'good' }));
  expect(await browser.agent.error('fill_form', { fields })).toContain('#d: not filled as asked');
});

test("what a frame's message starts in the page around it is waited for, late in a call too", async () => {
  const { agent, site } = browser;
  const inner = site.page(`<input id=b oninput="parent.postMessage(1, '*')"
    onfocus="for (const end = Date.now() + 150; Date.now() < end; );">`);
  await browser.open(`<input id=a><iframe src=${inner}></iframe>
    <script>onmessage = () => setTimeout(() => (a.value = ''), 450)</script>`);
  const fields = ['#a', '#b'].map((selector) => ({ selector, value: '7' }));
  expect(await agent.error('fill_form', { fields })).toContain('#a: not filled as asked');
});

test('a fill that a dialog holds up is checked once the dialog is answered', async () => {
  const { agent } = browser;
  await browser.open(`<select onchange="if (!confirm('Sure?')) this.value = 'US'">
    <option>US<option>DE</select>
    <input onchange="alert('Noted')">`);
  const dismiss = async () => (await agent.result('dialog', { action: 'dismiss' })).notes;
  expect(await agent.call('fill', { selector: 'select', value: 'DE' })).toMatch(/^filled, but note: A dialog opened/);
  expect(await agent.error('reload')).toMatch(/^dialog_open/);

  expect(await dismiss()).toMatch(/^The field was not filled as asked\. The page kept "US" instead\./);
  await agent.call('fill', { selector: 'input', value: 'Ada' });
  expect(await dismiss()).toMatch(/^The field holds the value/);
});

test('a field that is gone after its dialog is not said to be filled', async () => {
  const { agent } = browser;
  await browser.open(`<input type=checkbox onchange="confirm('Sure?') || location.reload()">`);
  await agent.call('fill', { selector: 'input', value: 'true' });
  const { notes } = await agent.result('dialog', { action: 'dismiss' });
  expect(notes).toMatch(/^The field is gone, so whether the page kept its value is not known\./);
});

test('a screenshot tells of images in view that are still loading', async () => {
  const { agent, site } = browser;
  const slow = site.held('/slow.png');
  await browser.open(`<button onclick="near.src = far.src = '${slow.url}'">Show</button><img id=near>
    <img id=far style="display:block;margin-top:5000px">`);
  await click('button');
  const told = async () => JSON.stringify(await agent.result('screenshot'));
  expect(await told()).toContain('Still loading: 1 image in view.');
  slow.release();
  await expect.poll(told).not.toContain('Still loading');
});
