/** Settings that loosen the guard need consent, and can't go unseen. */

import { expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const json = async (home: Home, ...args: string[]) => JSON.parse((await home.run([...args, '--json'])).stdout);

thorough('with no daemon, status and doctor show each one, and no password', async () => {
  const [home, { origin }] = [scratchHome(), await scratchSite()];
  const withLogin = (login: string) => `${origin.replace('//', `//${login}@`)}/`;
  const given = {
    driver_path: '/no/driver',
    gjs_path: '/no/gjs',
    webdriver_url: withLogin('ada:hunter2'),
    download_proxy: withLogin('ada:a b@hunter2'),
  };
  for (const [name, value] of Object.entries(given))
    expect((await home.run(['config', 'set', name, value, '--yes'])).code).toBe(0);
  const shown = Object.entries({ ...given, webdriver_url: withLogin('***'), download_proxy: withLogin('***') });

  expect(await json(home, 'status')).toMatchObject({
    running: false,
    looseSettings: shown.map(([name, value]) => ({ name, value, inUse: false })),
  });
  for (const command of ['status', 'doctor', 'doctor --json']) {
    const { stdout } = await home.run(command.split(' '), { env: { MCP_BROWSER_PORT: '0' } });
    for (const [name, value] of shown) expect(stdout).toContain(`${name} is ${value}`);
    expect(stdout).not.toContain('hunter2');
  }
});

test("a daemon's own flags and variables are shown, and what waits for its next start", async () => {
  const home = scratchHome();
  home.writeSettings({ gjs_path: '/old/gjs' });
  await home.start(['--lazy', '--driver-path', '/flag/driver'], { MCP_BROWSER_LOG_MAX_BYTES: '1000' });
  home.writeSettings({ gjs_path: '/new/gjs', download_proxy: 'http://proxy.test/' });
  const inUse = [
    { name: 'driver_path', value: '/flag/driver', source: '--driver-path', inUse: true },
    { name: 'gjs_path', value: '/old/gjs', inUse: true },
    { name: 'download_proxy', value: 'http://proxy.test/', inUse: true },
    { name: 'log_max_bytes', source: 'MCP_BROWSER_LOG_MAX_BYTES', inUse: true },
  ];
  const waiting = { name: 'gjs_path', value: '/new/gjs', inUse: false };
  expect((await json(home, 'status')).looseSettings).toMatchObject([...inUse, waiting]);
  for (const command of ['status', 'doctor'])
    expect((await home.run([command])).stdout).toMatch(/\/flag\/driver.*\/new\/gjs[^\n]*next start/s);

  home.writeSettings('{');
  expect(await json(home, 'status')).toMatchObject({
    looseSettings: inUse,
    settingsProblem: expect.stringContaining('not valid JSON'),
  });
});

test("an agent's status stream shows none of them", async () => {
  const { url, token } = await scratchHome().start(['--lazy', '--driver-path', '/flag/driver']);
  const { body } = await fetch(url, { headers: { authorization: `Bearer ${token}`, accept: 'text/event-stream' } });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const event = (await reader?.read())?.value;
  await reader?.cancel();
  expect([event?.includes('"pid"'), event?.includes('/flag/driver')]).toEqual([true, false]);
});

test('every loosening needs a terminal or --yes', async () => {
  const home = scratchHome();
  home.writeSettings({ ephemeral: true, tools: 'core', rotate_token: true, approval_life_ms: 1000 });
  for (const line of [
    'set search_url https://search.test/?q=%s',
    'set download_proxy_bypass a.test',
    'set login_groups.a.test b.test',
    'set log_max_bytes 1000',
    'set driver_path /bin/sh',
    ...['ephemeral', 'tools', 'rotate_token', 'approval_life_ms'].map((name) => `unset ${name}`),
  ]) {
    expect((await home.run(['config', ...line.split(' ')])).stderr, line).toContain('add --yes');
    expect((await home.run(['config', ...line.split(' '), '--yes'])).code, line).toBe(0);
  }
  expect((await json(home, 'status')).looseSettings.map(({ name }: { name: string }) => name)).toEqual([
    'login_groups',
    'driver_path',
    'search_url',
    'download_proxy_bypass',
    'log_max_bytes',
  ]);
});

test('a broken value is no way round --yes for a setting that applies from the next start', async () => {
  const home = scratchHome();
  home.writeSettings({ accept_insecure_certs: 'no' });
  expect((await home.run(['config', 'set', 'accept_insecure_certs', 'true'])).stderr).toContain('--yes');
});

test('a bad address is refused without its password', async () => {
  const env = { MCP_BROWSER_DOWNLOAD_PROXY: 'socks5://ada:hunter2@proxy.test' };
  const { stdout, stderr } = await scratchHome().run(['status'], { env });
  expect(stdout + stderr).toMatch(/MCP_BROWSER_DOWNLOAD_PROXY .*\*\*\*@proxy\.test/);
});
