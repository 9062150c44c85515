/** A settings file that is emptied, or goes away, under a running daemon. */
import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pendingId } from '../support/owner.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const RULES = { blocked_origins: ['127.0.0.1'] };
const EMPTIED = /settings\.json .*empty.*\{\}/;

async function startWith(settings: object | string) {
  const [home, site] = [scratchHome(), await scratchSite()];
  home.writeSettings(settings);
  const daemon = await home.start();
  const agent = await daemon.connect();
  await agent.call('current_url');
  const url = site.page('<p>Page');
  const visit = async () => (await agent.result('navigate', { url })).text;
  return { home, daemon, agent, visit, path: join(home.state, 'settings.json') };
}

test('an emptied file lifts no rule, and {} does', async () => {
  const { home, visit } = await startWith(RULES);
  for (const text of ['', ' \r\n\t', '\ufeff', '// none\n/* at all */']) {
    home.writeSettings(text);
    expect(await visit()).toMatch(new RegExp(`^denied: .*${EMPTIED.source}`));
  }
  for (const command of ['status', 'doctor']) expect((await home.run([command])).stdout).toMatch(EMPTIED);
  home.writeSettings('{}');
  expect(await visit()).toMatch(/^url: /);
});

test('no change is written over an emptied file', async () => {
  const { home, daemon, agent, visit, path } = await startWith({ permissions: { eval: 'ask' } });
  await visit();
  const id = pendingId(await agent.error('eval_js', { script: '1' }));
  home.writeSettings('');
  const refusal = { code: 1, stderr: expect.stringMatching(EMPTIED) };
  expect.soft(await home.run(['config', 'set', 'lazy', 'true'])).toMatchObject(refusal);
  expect.soft(await home.run(['approve', id, '--always', '--yes'])).toMatchObject(refusal);
  const fromDashboard = await fetch(new URL('/owner/settings/set', daemon.url), {
    method: 'POST',
    headers: { authorization: `Bearer ${home.secret('owner-key')}`, 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'elicitation', keys: [], value: false }),
  });
  expect.soft(await fromDashboard.text()).toMatch(EMPTIED);
  expect(readFileSync(path, 'utf8')).toBe('');
});

test.for(['', '// Mine\n'])('a file that is %j from the start opens, and takes changes', async (text) => {
  const { home, visit, path } = await startWith(text);
  expect(await visit()).toMatch(/^url: /);
  expect((await home.run(['config', 'set', 'blocked_origins', '127.0.0.1'])).code).toBe(0);
  expect(readFileSync(path, 'utf8')).toContain(text);
  home.writeSettings(text);
  expect(await visit()).toMatch(EMPTIED);
});

test('the rules hold while an editor swaps the file, and go once it stays deleted', async () => {
  const { home, visit, path } = await startWith(RULES);
  renameSync(path, `${path}~`);
  expect(await visit()).toMatch(/^denied: .*blocked_origins/);
  renameSync(`${path}~`, path);
  expect(await visit()).toMatch(/^denied: .*blocked_origins/);

  rmSync(path);
  expect((await home.run(['config', 'set', 'lazy', 'true'])).code).toBe(0);
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 1, lazy: true });
  home.writeSettings(RULES);
  expect(await visit()).toMatch(/^denied/);
  rmSync(path);
  await expect.poll(visit).toMatch(/^url: /);
});

test('a symlink that has lost its target is no deleted file', async () => {
  const { home, visit, path } = await startWith(RULES);
  rmSync(path);
  symlinkSync(join(home.root, 'gone.json'), path);
  expect(await visit()).toMatch(/^denied: .*links to a file that is gone/);
});
