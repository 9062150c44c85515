import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Home } from '../../support/daemon.ts';
import { isSafari } from '../../support/engine.ts';
import { killAll } from '../../support/kill.ts';
import {
  accountSite,
  cookieCounts,
  filesHolding,
  on,
  SECRET,
  SIGNED_IN,
  SIGNED_OUT,
  savedLogins,
  signIn,
  testSavedLogins,
} from '../../support/logins.ts';
import { sample, thorough } from '../../support/matrix.ts';
import { scratchHome } from '../../support/scratch.ts';

async function start(home: Home, args: string[] = []) {
  const daemon = await home.start(args);
  return { daemon, agent: await daemon.connect() };
}

function writeState(home: Home, url: string): string {
  const { hostname, origin } = new URL(url);
  const path = join(home.root, 'state.json');
  const cookies = [{ name: 'sid', value: SECRET, domain: hostname, path: '/', expires: -1, httpOnly: true }];
  const origins = [{ origin, localStorage: [{ name: 'token', value: `t-${SECRET}` }] }];
  writeFileSync(path, JSON.stringify({ cookies, origins }));
  return path;
}

// Real Safari would stay paired with a daemon that was killed.
testSavedLogins(start, process.platform === 'linux' ? killAll : undefined);

test('--ephemeral reads no login and stores none', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const state = writeState(home, site.origin);
  await home.run(['cookies', 'import', state]);
  const file = () => readFileSync(join(home.state, 'logins.json'), 'utf8');
  const before = file();
  const { agent, daemon } = await start(home, ['--ephemeral', '--allow', 'clear_session']);
  expect(await agent.call('navigate', { url: site.origin })).toContain(SIGNED_OUT);
  await agent.call('clear_session');
  await signIn(agent, on(site, 'shop.localhost'));
  expect(await home.run(['cookies', 'import', state])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--ephemeral'),
  });
  await daemon.program.stop();
  expect(file()).toBe(before);
  expect(site.requestsTo('/robots.txt')).toEqual([]);
  // The page's title, and with it the token, is in the action log.
  expect(filesHolding(home, SECRET).filter((path) => !path.endsWith('actions.log'))).toEqual([state]);
});

thorough('an import made before the start is there for the first page, and applies once', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  expect((await home.run(['cookies', 'import', writeState(home, site.origin)])).code).toBe(0);
  const { agent, daemon } = await start(home);
  expect(await agent.call('navigate', { url: site.origin })).toContain(SIGNED_IN);
  await agent.call('click', { selector: '#out' });
  await daemon.program.stop();
  expect(await (await start(home)).agent.call('navigate', { url: site.origin })).toContain(SIGNED_OUT);
});

thorough('an import takes effect at once in a running daemon, and so does forgetting', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const [shop, other] = [on(site, 'www.shop.localhost'), on(site, 'other.localhost')];
  const { agent } = await start(home);
  await signIn(agent, other);
  expect(await agent.call('navigate', { url: shop })).toContain(SIGNED_OUT);
  expect((await home.run(['cookies', 'import', writeState(home, shop)])).code).toBe(0);
  expect(await agent.result('reload')).toMatchObject({ text: expect.stringContaining(SIGNED_IN), notes: '' });
  expect(await savedLogins(home)).toContainEqual(
    expect.objectContaining({ site: 'shop.localhost', hosts: ['www.shop.localhost'], cookies: 1 }),
  );

  expect((await home.run(['cookies', 'forget', 'www.shop.localhost'])).stdout).toContain('shop.localhost is forgotten');
  expect(await agent.call('navigate', { url: shop })).toContain(SIGNED_OUT);
  expect(await agent.call('navigate', { url: other })).toContain(SIGNED_IN);
});

thorough('clear_session removes the saved logins, those of sites not visited too', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  await home.run(['cookies', 'import', writeState(home, on(site, 'other.localhost'))]);
  const { agent, daemon } = await start(home, ['--allow', 'clear_session']);
  await signIn(agent, site.origin);
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 1, 'other.localhost': 1 });
  await agent.call('navigate', { url: `${site.origin}/bye` });
  await agent.call('clear_session');
  await daemon.program.stop();
  expect(await savedLogins(home)).toEqual([]);
});

test.for(sample(['temporary', 'default']))(
  'a tab of the %s profile is signed in after the browser was closed while idle',
  async (kind) => {
    const [home, site] = [scratchHome(), await accountSite()];
    home.writeSettings({ idle_ms: 1500 });
    const { agent } = await start(home, ['--lazy', ...(kind === 'default' || !isSafari ? [] : ['--ephemeral'])]);
    if (kind === 'temporary' && !isSafari) await agent.call('new_tab', { profile: 'guest' });
    await signIn(agent, site.origin);
    const state = async () => JSON.parse((await home.run(['status', '--json'])).stdout).browser.state;
    await expect.poll(state).toBe('closed');
    expect(readdirSync(home.state, { recursive: true }).join().includes('logins.json')).toBe(kind === 'default');
    const { text, notes } = await agent.result('reload');
    expect(text).toContain(SIGNED_IN);
    expect(notes).toContain('Logins are kept');
  },
);

test('an open tab does not bring back a login that was forgotten', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const { agent, daemon } = await start(home);
  await signIn(agent, site.origin);
  site.route('/renew', (response, { headers }) =>
    response.setHeader('set-cookie', headers.cookie?.split('; ') ?? []).end(),
  );
  const keeper = `const { token } = localStorage;
    setInterval(() => { document.cookie = 'own=' + token; fetch('/renew'); }, 30);
    onpagehide = () => { localStorage.token = token; document.cookie = 'own=' + token; }`;
  await agent.call('navigate', { url: site.page(`<script>${keeper}</script>`) });
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 2 });
  expect((await home.run(['cookies', 'forget', '127.0.0.1'])).code).toBe(0);
  expect(await agent.error('read_text')).toMatch(/is gone/);
  await agent.call('navigate', { url: on(site, 'other.localhost', '/bye') });
  await daemon.program.stop();
  expect(await savedLogins(home)).toEqual([]);
  expect(await (await start(home)).agent.call('navigate', { url: site.origin })).toContain(SIGNED_OUT);
});
