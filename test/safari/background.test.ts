/** Safari behind another app, or hidden, with the state changing in mid-session. */

import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';
import { Site } from '../support/site.ts';

const TRUST = '<button onclick="out.textContent += event.isTrusted + `;`">Go</button><p id=out></p>';
const site = new Site();
const home = new Home();
const safari = new SafariStandIn(home);
const session = {};
const call = (name, args) => session.agent.call(name, args);

async function open(state, html) {
  safari.setState(state);
  const url = site.page(html);
  await call('navigate', { url });
  return url;
}

beforeAll(async () => {
  await site.listen();
  Object.assign(session, await safari.start());
});
afterEach(() => expect(safari.violations()).toEqual([]));
afterAll(() => home.remove().then(() => site.close()));

test('a click is real in front and made by script otherwise, with no try that is bound to fail', async () => {
  await open('front', TRUST);
  const answers = [];
  for (const state of ['front', 'behind', 'hidden', 'front']) {
    safari.setState(state);
    await expect.poll(() => session.agent.evaluate('document.hidden')).toBe(state === 'hidden');
    answers.push(/made by script.*safari_focus/.test(await call('click', { selector: 'button' })));
  }
  expect(answers).toEqual([false, true, true, false]);
  expect(await session.agent.evaluate('out.textContent')).toBe('true;false;false;true;');
  expect(new Set(safari.pointerActions())).toEqual(new Set(['front']));
});

describe.for(['behind', 'hidden'])('%s', (state) => {
  test('keys are real, and the key that carries a click is kept from the page', async () => {
    await open(state, '<input onkeydown="this.title += event.key + event.isTrusted" onkeyup="this.title += `.`">');
    await call('click', { selector: 'input' });
    expect(await call('type_text', { text: 'a' })).not.toContain('by script');
    expect(await session.agent.evaluate('document.activeElement.title')).toBe('atrue.');
  });

  test('a link opens its tab, and a script its popup', async () => {
    const next = site.page('<title>Next</title><script>document.title += " " + !!opener</script>');
    await open(state, `<a href="${next}" target=_blank>Link</a><button onclick="window.open('${next}')">Pop</button>`);
    for (const selector of ['a', 'button']) expect(await call('click', { selector })).toContain(`: ${next}`);
    const popups = (await session.agent.json('list_tabs')).slice(1);
    expect(popups.map(({ title }) => title)).toEqual(['Next false', 'Next true']);
    for (const { id } of popups) await call('close_tab', { id });
  });

  test.for([{ button: 'middle' }, { modifiers: ['ctrl'] }])('a click with %j opens a link in a tab', async (how) => {
    const next = site.page('<title>Next</title>');
    const url = await open(state, `<a href="${next}">Link</a>`);
    const [, id] = /^new tab (t\d+): /m.exec(await call('click', { selector: 'a', ...how })) ?? [];
    expect((await session.agent.json('list_tabs')).map((tab) => tab.url)).toEqual([url, next]);
    await call('close_tab', { id });
  });

  test('a menu that CSS shows on hover opens, and closes when the pointer leaves', async () => {
    await open(
      state,
      `<style>@media (min-width: 1px) { li a { display: none } li:hover > a { display: block } }</style>
      <ul><li><span>Products</span><a href=#pens>Pens</a></li></ul><button>Away</button>`,
    );
    expect(await call('hover', { selector: 'span' })).toContain('link "Pens"');
    expect(await call('click', { selector: 'a' })).toContain('#pens');
    expect(await call('hover', { selector: 'button' })).toMatch(/^- .*link "Pens"/m);
  });
});

describe('hidden', () => {
  test('a change that waits for frames, a transition and a timer is reported', async () => {
    await open(
      'hidden',
      `<p id=out style="transition: opacity .2s" ontransitionend="setTimeout(() => out.textContent = 'Saved', 50)">Wait</p>
      <button onclick="requestAnimationFrame(() => requestAnimationFrame(() => out.style.opacity = .5))">Save</button>`,
    );
    expect(await call('click', { selector: 'button' })).toMatch(/^\+ .*Saved$/m);
  });

  test('a list that loads on a scroll event or on IntersectionObserver gets on', async () => {
    await open(
      'hidden',
      `<button onclick="new IntersectionObserver(([e]) => e.isIntersecting && end.append(' Observed')).observe(end)">Start</button>
      <div style="height: 3000px"></div><p id=end>End</p><script>onscroll = () => { onscroll = null; end.append(' Scrolled') }</script>`,
    );
    expect(await call('click', { selector: 'button' })).not.toContain('Observed');
    expect(await call('scroll', { y: 5000 })).toContain('End Scrolled Observed');
  });

  test('what cannot be made to run is put down to the window, once for each page and for each action without effect', async () => {
    safari.setState('hidden');
    const url = site.page(`<button onclick="early(() => this.textContent = 'Done')">Go</button>
      <script>const early = requestAnimationFrame.bind(window)</script>`);
    expect((await session.agent.result('navigate', { url })).notes).toMatch(/window is hidden.*uncover/);
    expect((await session.agent.result('read_text')).notes).toBe('');
    const answer = await call('click', { selector: 'button' });
    expect(answer).toMatch(/no change was seen.*window is hidden.*uncover/);
    expect(answer).not.toContain('nothing changed');
    expect(await session.agent.error('screenshot')).toMatch(/^unsupported: The window is hidden/);
  });

  test('a load that brings no page ends', async () => {
    const empty = site.route('/empty', (response) => response.writeHead(204).end());
    await open('hidden', `<a href=${empty}>Ping</a>`);
    expect(await call('navigate', { url: empty })).toMatch(/^No page came/);
    expect(await call('click', { selector: 'a' })).not.toContain('not finished');
  });
});

test('an HTTP login is refused in plain words', async () => {
  const guarded = site.route('/guarded', (response, { headers }) =>
    headers.authorization ? response.end('in') : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  const url = guarded.replace('//', '//ada:secret@');
  expect(await session.agent.error('navigate', { url })).toMatch(/^unsupported: .*Safari cannot be given one/);
});

thorough(
  'where no key arrives either, a link gets its tab from the daemon, and what cannot be done is named',
  async () => {
    const { agent } = await new SafariStandIn(scratchHome(), { input: 'dropped' }).start();
    const login = site.route('/strict', (response) =>
      response.setHeader('set-cookie', 'id=1; SameSite=Strict').end('in'),
    );
    const [near, far] = ['/near', '/far'].map((path) => site.page('<title>Next</title>', path));
    const links = (url) => `<a href=${url} target=_blank>Link</a><button onclick="window.open('${url}')">Pop</button>`;
    await agent.call('navigate', { url: login });
    for (const url of [site.page(links(near)), site.crossOrigin(site.page(links(far)))]) {
      await agent.call('navigate', { url });
      expect(await agent.call('click', { selector: 'a' })).toMatch(/^new tab t\d+: .*\/(near|far)$/m);
    }
    const cookies = ['/near', '/far'].map((path) => site.requestsTo(path).map(({ headers }) => headers.cookie));
    expect(cookies).toEqual([['id=1'], [undefined]]);
    expect(await agent.call('click', { selector: 'button' })).toContain('not done: the page tried to open a window');
  },
);

thorough(
  'safari_focus brings Safari forward only for a repeat of a click that did nothing, and gives the focus back',
  async () => {
    const own = scratchHome();
    const focused = new SafariStandIn(own, { state: 'behind' });
    const env = { ...focused.withApps(), MCP_BROWSER_SAFARI_FOCUS: 'when-needed' };
    const { agent } = await focused.start([], env);
    await agent.call('navigate', {
      url: site.page('<button onclick="event.isTrusted && this.append(1)">Pay</button>'),
    });
    const click = () => agent.call('click', { selector: 'button' });
    expect(await click()).toMatch(/repeat a click.*\nnothing changed$/);
    expect(await click()).toMatch(/^clicked\n\+ button "Pay1"/);
    expect(await click()).toContain('made by script');
    expect(focused.pointerActions()).toEqual(['front', 'front']);
  },
);
