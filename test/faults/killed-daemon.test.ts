/** The daemon gets `kill -9`, and the next one clears up. */

import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bootId, identify } from '../../src/system/process-table.ts';
import { hasOwnWindow } from '../support/engine.ts';
import { accountSite, cookieCounts, SIGNED_IN, signIn } from '../support/logins.ts';
import { thoroughIf } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';
import { openTab, PARTS, pidsOf, tabIds } from './support.ts';

test('the next start ends its processes, drops its partial download, and opens every store whole', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const killed = await home.start(['--allow', 'download']);
  const agent = await killed.connect();
  await signIn(agent, site.origin);
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 1 });
  const [oldTab] = await tabIds(agent);
  const partials = join(home.state, 'partial-downloads');
  void agent.result('download', { url: site.route('/big', (response) => response.write('begun')) }).catch(() => {});
  await expect.poll(() => readdirSync(partials, { recursive: true })).toHaveLength(2);
  await killed.program.stop('SIGKILL');
  expect(pidsOf(home, PARTS.Xvfb)).toHaveLength(1);
  if (hasOwnWindow) await expect.poll(() => pidsOf(home, PARTS.browser)).toEqual([]);

  mkdirSync(join(home.state, 'recordings'));
  writeFileSync(join(home.state, 'recordings', `a.json.${crypto.randomUUID()}`), '{');
  const next = await home.start(['--lazy']);
  expect(readdirSync(join(home.state, 'recordings'))).toEqual([]);
  await expect.poll(() => pidsOf(home)).toEqual([next.program.child.pid]);
  expect(readdirSync(home.state).filter((name) => /partial|runtime|browser\.json/.test(name))).toEqual([]);
  const later = await next.connect();
  expect(await later.call('navigate', { url: site.origin })).toContain(SIGNED_IN);
  expect([...(await tabIds(later)), await openTab(later)]).not.toContain(oldTab);
  expect([next.token, next.program.stderr]).toEqual([killed.token, '']);
  expect((await home.run(['logs', '--tool', 'click'])).stdout).toContain('click');
  await next.program.stop();
  expect(existsSync(join(home.state, 'browser.json'))).toBe(false);
});

// The stand-in has MiniBrowser behind it, whichever engine this run is on.
thoroughIf(!hasOwnWindow)("Safari's pairing is undone, so that a new session can begin", async () => {
  const home = scratchHome();
  const safari = new SafariStandIn(home);
  const { daemon, agent } = await safari.start();
  await agent.call('current_url');
  await daemon.program.stop('SIGKILL');
  expect(safari.isPaired).toBe(true);

  const next = await safari.start(['--lazy']);
  expect(safari.isPaired).toBe(false);
  await expect.poll(() => pidsOf(home)).toEqual([next.daemon.program.child.pid]);
  expect(await next.agent.call('current_url')).toBe('about:blank');
  expect(safari.violations()).toEqual([]);
});

test.for(['later', 'in another boot'])('a process that got a recorded pid and port %s is left alone', async (when) => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const stranger = spawn('sleep', ['120']);
  onTestFinished(() => void stranger.kill());
  const identity = identify(Number(stranger.pid));
  const driver = when === 'later' ? { pid: stranger.pid, started: '1' } : identity;
  const boot = when === 'later' ? bootId() : 'another';
  const record = { version: 1, boot, processes: [driver], session: { url: `${site.origin}/`, id: 'old', driver } };
  mkdirSync(home.state);
  writeFileSync(join(home.state, 'browser.json'), JSON.stringify(record));
  const { program } = await home.start(['--lazy']);
  expect([existsSync(join(home.state, 'browser.json')), program.stderr]).toEqual([false, '']);
  expect(identify(Number(stranger.pid))).toEqual(identity);
  expect(site.requests).toEqual([]);
});
