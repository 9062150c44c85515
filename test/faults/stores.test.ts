/** A full disk, damaged stores, and stores from a newer version. */

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Daemon, Home } from '../support/daemon.ts';
import { hasOwnWindow } from '../support/engine.ts';
import { accountSite, cookieCounts, on, SIGNED_IN, signIn } from '../support/logins.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';
import { openTab } from './support.ts';

// A test here starts the browser several times.
vi.setConfig({ testTimeout: 120_000 });

const read = (home: Home, name: string) => readFileSync(join(home.state, name), 'utf8');

function put(home: Home, name: string, text: string): void {
  mkdirSync(dirname(join(home.state, name)), { recursive: true });
  writeFileSync(join(home.state, name), text);
}

/** As on a disk that fills up, a write is cut short and the next one fails. It needs no privileges. */
function limitFiles({ program }: Daemon, bytes: number | 'unlimited'): void {
  execFileSync('prlimit', ['--pid', String(program.child.pid), `--fsize=${bytes}:`]);
}

thorough('on a full disk calls go on, no store is cut short, and saving resumes once there is room', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const daemon = await home.start(['--allow', 'download']);
  const agent = await daemon.connect();
  await signIn(agent, site.origin);
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 1 });
  limitFiles(daemon, 20);
  const stores = () => ['counters.json', 'logins.json', 'browser.json'].map((name) => JSON.parse(read(home, name)));

  await signIn(agent, on(site, 'other.localhost'));
  const before = stores();
  await openTab(agent, site.page('<button>Press</button>'.repeat(1200)));
  expect((await agent.outline()).match(/\[e\d+\]/g)).toHaveLength(1200);
  const url = site.file('/report.bin', Buffer.alloc(100_000), {});
  expect(await agent.error('download', { url })).toContain('The disk is full');
  expect(await agent.error('screenshot', { filename: 'shot.png' })).toContain('The disk is full');
  expect(readdirSync(home.downloads)).toEqual([]);
  for (const warning of ['Calls are not being logged', 'may repeat after a restart', 'logins could not be saved'])
    await expect.poll(() => daemon.program.stderr.split(warning)).toHaveLength(2);
  expect(stores()).toEqual(before);
  // A write may be under way at any one moment.
  await expect.poll(() => readdirSync(home.state).filter((name) => name.includes('.json.'))).toEqual([]);

  limitFiles(daemon, 'unlimited');
  expect(readFileSync(await agent.call('download', { url }))).toHaveLength(100_000);
  expect(home.actionLog()).toContain('report.bin');
  expect(await daemon.program.stop()).toBe(0);
  expect(JSON.parse(read(home, 'counters.json')).ref).toBeGreaterThan(1200);
  const later = await (await home.start()).connect();
  for (const url of [site.origin, on(site, 'other.localhost')])
    expect(await later.call('navigate', { url })).toContain(SIGNED_IN);
});

test('damaged stores are set aside as they are, and the daemon starts without them', async () => {
  const home = scratchHome();
  const secrets = ['token', 'owner-key', 'http-credentials', 'logins-key'].map((name) => `secrets/${name}.json`);
  const names = ['counters.json', 'browser.json', 'logins.json', ...secrets, ...(hasOwnWindow ? ['zoom.json'] : [])];
  for (const name of [...names, 'registrations.json', 'daemon.json']) put(home, name, `{"half of ${name}`);
  const daemon = await home.start();
  expect(await (await daemon.connect()).call('current_url')).toBe('about:blank');
  const rotation = await home.run(['token', '--rotate']);
  expect(rotation).toMatchObject({ code: 0, stderr: expect.stringContaining('registrations.json is damaged') });

  const files = readdirSync(home.state, { recursive: true, encoding: 'utf8' });
  for (const name of [...names, 'registrations.json']) {
    const aside = files.filter((file) => file.startsWith(`${name}.`) && /\.(damaged|unreadable)-\d+$/.test(file));
    expect(aside.map((file) => read(home, file))).toEqual([`{"half of ${name}`]);
    expect(daemon.program.stderr + rotation.stderr).toContain(aside[0]);
  }
});

test.for([
  ['settings.json', '{"lazy": tru', /settings\.json is not valid JSON.*correct it, or run/],
  ...['settings.json', 'counters.json', 'browser.json', 'logins.json', 'secrets/token.json'].map(
    (name) => [name, '{"version": 99}', /format version 99, from a newer mcp-browser; upgrade/] as const,
  ),
] as const)('%s holding %s is refused, and left as it is', async ([name, text, refusal]) => {
  const home = scratchHome();
  put(home, name, text);
  const start = await home.run(['start', '--port', '0', '--lazy']);
  expect(start).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });
  if (name.includes('token')) expect((await home.run(['token', '--rotate'])).stderr).toMatch(refusal);
  expect(read(home, name)).toBe(text);
});
