/** A settings file that is emptied, or goes away. */

import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { thorough } from '../support/matrix.ts';
import { pendingId } from '../support/owner.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const RULES = { blocked_origins: ['127.0.0.1'] };
const LOST = /settings\.json .*last good rules still hold.*config reset/;
const pathIn = (home) => join(home.state, 'settings.json');

async function start(home) {
  const url = (await scratchSite()).page('<p>Page');
  const daemon = await home.start();
  const agent = await daemon.connect();
  return { daemon, agent, visit: async () => (await agent.result('navigate', { url })).text };
}

test('no accident to the file lifts a rule, while the daemon runs or at its start, and a reset does', async () => {
  const home = scratchHome();
  home.writeSettings(RULES);
  const first = await start(home);
  const accidents = [
    ...['', ' \r\n\t', '\ufeff', '// none\n/* at all */'].map((text) => () => home.writeSettings(text)),
    () => rmSync(pathIn(home)),
    () => symlinkSync(join(home.root, 'gone.json'), pathIn(home)),
  ];
  for (const accident of accidents) {
    accident();
    expect(await first.visit()).toMatch(/^denied: .*blocked_origins/);
  }
  await first.daemon.program.stop();
  expect(await home.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(LOST) });

  const { daemon, visit } = await start(home);
  expect(await visit()).toMatch(/^denied: .*blocked_origins/);
  expect(daemon.program.stderr).toMatch(LOST);
  expect((await home.run(['status'])).stdout).toMatch(LOST);
  expect((await home.run(['config', 'reset'])).stderr).toContain('--yes');
  expect((await home.run(['config', 'reset', '--yes'])).code).toBe(0);
  expect(await visit()).toMatch(/^url: /);
  const aside = readdirSync(home.state).find((name) => name.includes('before-reset'));
  expect(readFileSync(join(home.state, aside), 'utf8')).toContain('127.0.0.1');
});

thorough('no change is written over an emptied file', async () => {
  const home = scratchHome();
  home.writeSettings({ permissions: { eval: 'ask' } });
  const { daemon, agent, visit } = await start(home);
  await visit();
  const id = pendingId(await agent.error('eval_js', { script: '1' }));
  home.writeSettings('');
  const refusal = { code: 1, stderr: expect.stringMatching(LOST) };
  expect.soft(await home.run(['config', 'set', 'lazy', 'true'])).toMatchObject(refusal);
  expect.soft(await home.run(['approve', id, '--always', '--yes'])).toMatchObject(refusal);
  const fromDashboard = await fetch(new URL('/owner/settings/set', daemon.url), {
    method: 'POST',
    headers: { authorization: `Bearer ${home.secret('owner-key')}`, 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'elicitation', keys: [], value: false }),
  });
  expect.soft(await fromDashboard.text()).toMatch(LOST);
  expect(readFileSync(pathIn(home), 'utf8')).toBe('');
});

test.for(['', '// Mine\n'])('a file that has only ever been %j takes changes', async (text) => {
  const home = scratchHome();
  home.writeSettings(text);
  expect((await home.run(['config', 'set', 'blocked_origins', '127.0.0.1'])).code).toBe(0);
  expect(readFileSync(pathIn(home), 'utf8')).toContain(text);
});

test('a link to a file that is gone, with no copy to go by, stops the start', async () => {
  const home = scratchHome();
  home.writeSettings('');
  rmSync(pathIn(home));
  symlinkSync(join(home.root, 'gone.json'), pathIn(home));
  await expect(home.start()).rejects.toThrow(/links to a file that is gone/);
});
