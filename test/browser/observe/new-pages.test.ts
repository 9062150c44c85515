import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();

const paragraphs = (count, word) => Array.from({ length: count }, (_, n) => `<p>${word} number ${n}</p>`).join('');

async function follow(html, around = '') {
  await browser.open(`<a href=${browser.site.page(html)}>Go</a>${around}`);
  return browser.agent.result('click', { selector: 'text="Go"' });
}

test('an action that loads a short page shows all of it, frames too, with refs that work', async () => {
  const frame = browser.site.crossOrigin(browser.site.page('In the frame'));
  const { notes } = await follow(
    `<h1>Welcome</h1><button onclick="this.remove()">Start</button><iframe src=${frame}></iframe>`,
  );
  const outline = await browser.agent.outline();
  expect(outline).toContain('In the frame');
  expect(notes).toBe(`The new page:\n${outline}`);
  const [, ref] = /button "Start" \[(e\d+)/.exec(notes);
  expect(await browser.agent.call('click', { selector: ref })).toContain(`- button "Start" [${ref}]`);
});

thorough('of a longer page it shows all that lies between what it shares with the last', async () => {
  const framed = (...middle) =>
    `${paragraphs(150, 'Shared')}${middle.map((text) => `<p>${text}</p>`).join('')}<button>Help</button>`;
  const change = async (last, next) => (await follow(`<a href=/>Go</a>${framed(...next)}`, framed(...last))).notes;
  const same = (first, last) =>
    `The new page's first ${first} and last ${last} lines are as on the last, with other refs.`;
  expect(await change([], ['Wrong password'])).toBe(`${same(151, 1)} Between them:\nWrong password`);
  expect(await change(['Required'], ['Required', 'Required'])).toBe(`${same(152, 1)} Between them:\nRequired`);
  expect(await change(['Ann', 'Yes', 'Bob', 'No'], ['Ann', 'No', 'Bob', 'Yes'])).toMatch(/them:\nNo\nBob\nYes$/);
  expect(await change(['Wrong password'], [])).toBe(`${same(151, 1)} Between them, 1 line went.`);
  expect(await change([], [])).toBe('The new page reads as the last did, with other refs.');
});

test("it leaves out what lies behind a modal dialog, and warns where the page's first work is out of sight", async () => {
  const { notes } = await follow('<h1>Behind</h1><dialog id=d>Cookies?</dialog><script>d.showModal()</script>');
  expect(notes).toContain('Cookies?');
  expect(notes).not.toContain('"Behind"');
  expect(notes.includes('scripts may still change it')).toBe(!hasOwnWindow);
});

test.each([150, 2500])('it shows no part of a page with %i new lines', async (count) => {
  const answer = await follow(`<title>Long</title>${paragraphs(count, 'Fresh')}`);
  expect(answer).toMatchObject({ text: expect.stringMatching(/title: Long$/), notes: '' });
});

test('it shows nothing of a blocked page', async () => {
  const { agent, site, home } = browser;
  const blocked = site.crossOrigin(site.page('Top secret'));
  const hop = site.route('/hop', (response) => response.writeHead(302, { location: blocked }).end());
  home.writeSettings({ blocked_origins: [new URL(blocked).origin] });
  await browser.open(`<a href=${hop}>Go</a>`);
  const answers = [
    await agent.result('click', { selector: 'a' }),
    await agent.result('navigate', { url: hop, outline: true }),
  ];
  home.writeSettings({});
  expect(answers[0].text).toContain('a blocked page');
  expect(JSON.stringify(answers)).not.toContain('Top secret');
});

test('navigate gives the outline when asked, in a block of its own that the log leaves out', async () => {
  const { agent, site, home } = browser;
  site.file('/late', 'Fetched late', { 'content-type': 'text/plain' });
  const url = site.page(`<button>Pay</button><p></p><script>
    fetch('/late').then(async (answer) => (document.querySelector('p').textContent = await answer.text()))</script>`);
  const plain = await agent.result('navigate', { url });
  const read = await agent.result('navigate', { url, outline: true });
  expect([plain.notes, read.text]).toEqual(['', plain.text]);
  const [, warning, outline] = /^(\(Read just after the load.*?\n)?(button "Pay".*)/s.exec(read.notes);
  expect(Boolean(warning)).toBe(!hasOwnWindow);
  expect(await agent.outline()).toContain(outline);
  await agent.call('current_url');
  await expect.poll(() => home.actionLog()).toContain('current_url');
  expect(home.actionLog()).not.toContain('button \\"Pay');
});

test("navigate's outline says how to go on where it is cut, and why it is missing", async () => {
  const { agent, site } = browser;
  const { notes } = await agent.result('navigate', { url: site.page(paragraphs(1500, 'Line')), outline: true });
  const [, start, offset] = /^(.*)\n\[\d+ more characters. Continue with accessibility_tree and offset=(\d+)\]$/s.exec(
    notes,
  );
  expect(start + (await agent.outline({ offset: Number(offset) }))).toBe(await agent.outline());
});

test('a refresh without delay is followed like a redirect', async () => {
  const { agent, site } = browser;
  const url = site.page(`<meta http-equiv=refresh content="0; url=${site.page('<title>There</title>')}">`);
  expect(await agent.call('navigate', { url })).toContain('title: There');
});

test('a load that a handler starts is never missed', async () => {
  const { agent, site } = browser;
  const there = site.page('<title>There</title>');
  const leave = `location.href = '${there}'`;
  const url =
    site.page(`<form onsubmit="${leave}; return false"><input id=a oninput="${leave}"><input id=b><button>Send</button></form>
    <button id=go onclick="${leave}">Go</button>`);
  const calls = [
    ['click', { selector: '#go' }],
    ['fill', { selector: '#a', value: 'x' }],
    ['fill_form', { fields: [{ selector: '#b', value: 'x' }], submit: true }],
  ];
  for (const [tool, given] of [...calls, ...calls, ...calls]) {
    await agent.call('navigate', { url });
    expect(await agent.call(tool, given)).toContain('title: There');
  }
});

test('equal requests are one line, and of many lines that went only the first are shown', async () => {
  browser.site.route('/save', (response) => response.end());
  await browser.open(`<div>${paragraphs(100, 'Old')}</div><button onclick="document.querySelector('div').remove();
    for (const _ of '12345') fetch('/save', { method: 'PUT' })">Clear</button>`);
  expect((await browser.agent.call('click', { selector: 'button' })).split('\n')).toEqual([
    'clicked',
    `request: PUT ${browser.site.origin}/save 200 (5 times)`,
    ...[0, 1, 2].map((n) => `- Old number ${n}`),
    '(97 more lines went)',
  ]);
});

test('a click that leads to something other than HTML names its type', async () => {
  const data = browser.site.file('/data.json', '{"a":1}', { 'content-type': 'application/json' });
  await browser.open(`<a href=${data}>Go</a>`);
  expect(await browser.agent.call('click', { selector: 'a' })).toBe(`clicked\nurl: ${data}\ntype: application/json`);
});
