import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
beforeEach(() => browser.home.writeSettings({}));

async function cookieSentTo(url: string): Promise<string> {
  await browser.agent.call('navigate', { url });
  return browser.site.requestsTo(new URL(url).pathname).at(-1)?.headers.cookie ?? '';
}

test('cookies are set and read back, for the page, another path and another site', async () => {
  const { agent, site, home } = browser;
  const elsewhere = site.crossOrigin(site.page('Other'));
  await agent.call('navigate', { url: elsewhere });
  await browser.open('<p>Here');
  const expires = Math.floor(Date.now() / 1000) + 3600;
  const set = (cookie: object) => agent.call('set_cookie', { domain: '127.0.0.1', ...cookie });
  expect(await set({ name: 'a', value: 'cookie-value-1', httpOnly: true, sameSite: 'strict', expires })).toBe('set');
  expect(await set({ name: 'deep', value: '2', path: '/admin' })).toBe('set');
  expect(await set({ name: 'b', value: '3', domain: 'localhost' })).toBe('set');
  expect(await agent.json('get_cookies')).toEqual([
    {
      name: 'a',
      value: 'cookie-value-1',
      domain: '127.0.0.1',
      path: '/',
      secure: false,
      httpOnly: true,
      sameSite: 'Strict',
      session: false,
      expires,
    },
  ]);
  expect(await agent.json('get_cookies', { domain: 'localhost' })).toMatchObject([{ name: 'b', session: true }]);
  expect(await set({ name: 'a', value: '', expires: 1 })).toContain('gone');
  expect(await cookieSentTo(site.page('Admin', '/admin/page'))).toBe('deep=2');
  expect(await cookieSentTo(elsewhere)).toBe('b=3');
  expect(home.actionLog()).not.toContain('cookie-value-1');
  expect(await agent.error('set_cookie', { name: 'a', value: 'x; Secure', domain: 'localhost' })).toMatch(
    /^invalid_argument/,
  );
  const empty = await agent.result('set_cookie', { name: 'a', value: '', domain: 'localhost' });
  expect(empty.text).toMatch(hasOwnWindow ? /^set$/ : /^unsupported/);
});

test("the cookies permission goes by the cookie's domain, not by the current tab", async () => {
  const { agent, home } = browser;
  await browser.open('<p>Here');
  home.writeSettings({ sites: { localhost: { cookies: 'deny' } } });
  expect(await agent.error('get_cookies', { domain: 'localhost' })).toMatch(/^denied/);
  expect(await agent.error('set_cookie', { name: 'b', value: '4', domain: 'localhost' })).toMatch(/^denied/);
  expect(await agent.json('get_cookies')).toEqual([]);
});

test('storage sets, gets, lists, removes and clears', async () => {
  const { agent, home } = browser;
  await browser.open('<p>Here');
  const local = (op: string, args = {}) => agent.json('storage', { kind: 'local', op, ...args });
  await local('set', { key: 'b', value: 'stored-value' });
  await local('set', { key: 'a', value: '' });
  expect(await agent.evaluate('localStorage.b')).toBe('stored-value');
  expect([await local('get', { key: 'b' }), await local('get', { key: 'c' }), await local('keys')]).toEqual([
    'stored-value',
    null,
    ['a', 'b'],
  ]);
  expect(await agent.json('storage', { kind: 'session', op: 'keys' })).toEqual([]);
  await local('remove', { key: 'b' });
  expect(await local('get')).toEqual({ a: '' });
  await local('clear');
  expect(await local('keys')).toEqual([]);
  expect(await agent.error('storage', { kind: 'local', op: 'set', key: 'a' })).toMatch(/^invalid_argument/);
  expect(home.actionLog()).not.toContain('stored-value');
});

thorough('clear_session reaches every site, even one that only redirected, and keeps the tabs', async () => {
  const { agent, site, home } = browser;
  const landing = site.page('<script>localStorage.seen = 1; document.cookie = "own=1"</script>');
  const hop = site.route('/sso/hop', (response) =>
    response.writeHead(302, { location: landing, 'set-cookie': 'sso=1; HttpOnly; Path=/sso' }).end(),
  );
  const probe = site.crossOrigin(site.page('Probe', '/sso/probe'));
  await agent.call('navigate', { url: site.crossOrigin(hop) });
  const tabs = await agent.json('list_tabs');
  expect(await agent.error('clear_session')).toMatch(/^approval_pending/);
  home.writeSettings({ permissions: { clear_session: 'allow' } });
  expect(await agent.call('clear_session')).toMatch(/^cleared/);
  expect(await agent.json('list_tabs')).toEqual(tabs);
  expect(await agent.evaluate('[document.cookie, localStorage.length]')).toEqual(['', 0]);
  expect(await cookieSentTo(probe)).toBe('');
});

test('resize and emulate give what took effect, and name what could not', async () => {
  const { agent } = browser;
  await browser.open('<p>Here');
  expect(await agent.json('resize', { width: 800, height: 500 })).toEqual({ width: 800, height: 500 });
  const tiny = await agent.json('resize', { width: 100, height: 500 });
  expect(tiny.width).toBe(await agent.evaluate('innerWidth'));
  expect(await agent.json('emulate', { user_agent: 'Robot/1', width: 900, zoom: 2 })).toMatchObject({
    ...{ user_agent: 'Robot/1', width: 900, height: 500, zoom: hasOwnWindow ? 2 : 1 },
    unsupported: hasOwnWindow ? [] : [expect.stringContaining('header'), expect.stringContaining('zoom')],
  });
  await agent.call('reload');
  expect(await agent.evaluate('navigator.userAgent')).toBe('Robot/1');
  expect(await agent.json('emulate', { user_agent: '' })).toMatchObject({
    user_agent: expect.stringContaining('WebKit'),
    unsupported: [],
  });
  expect(await agent.error('resize', { width: 0, height: 1 })).toMatch(/^invalid_argument/);
});
