import { expect, test } from 'vitest';
import type { ProbeResult } from '../../src/self-test/self-test.ts';
import { WEBKITGTK_ASSUMPTIONS } from '../../src/webkitgtk/assumptions.ts';
import { processesOf } from '../support/processes.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';

const DEEP = ['doctor', '--deep'];

test('webkitgtk does all that is assumed of it', { timeout: 180_000 }, async () => {
  const home = scratchHome();
  const { code, stdout } = await home.run([...DEEP, '--json']);
  const report = JSON.parse(stdout);
  const found = Object.fromEntries(report.probes.map(({ name, found }: ProbeResult) => [name, found]));
  expect(found).toEqual(Object.fromEntries(Object.entries(WEBKITGTK_ASSUMPTIONS).filter(([, assumed]) => assumed)));
  expect([code, report.ok, report.engine]).toEqual([0, true, 'webkitgtk']);
  expect(stdout).not.toMatch(/\/|127\.0/);
  expect(processesOf(home)).toEqual([]);
});

test('a probe whose state cannot be reached is not tried, which is neither a pass nor a difference', async () => {
  const home = scratchHome();
  const safari = new SafariStandIn(home);
  const only = ['--only', 'focusAtStart,screenshot,switchBehind,newWindowBehind'];
  const { code, stdout } = await home.run([...DEEP, ...only, ...safari.args], { env: safari.env });
  expect(stdout).toMatch(/^not tried +Behind: a new window +stays behind +\(no other app could be put in front\)$/m);
  expect(stdout).toContain('2 as assumed, 0 different, 0 failed, 2 not tried.');
  expect([code, safari.violations(), safari.isPaired]).toEqual([0, [], false]);
});

test('a driver that drops input shows as a difference, and the exit code is 1', async () => {
  const home = scratchHome();
  const { args, env } = new SafariStandIn(home, { input: 'dropped' });
  const { code, stdout } = await home.run([...DEEP, '--only', 'pointer', ...args], { env });
  expect(stdout).toMatch(/^DIFFERS +In front: a click +arrives +is lost$/m);
  expect(code).toBe(1);
});

test('an interrupted test closes its browser, and does not pass', async () => {
  const home = scratchHome();
  const program = home.spawn(DEEP);
  await expect.poll(() => program.stdout).toContain('In front: a click');
  expect(await program.stop('SIGINT')).toBe(1);
  expect(program.stderr).toContain('interrupted');
  expect(processesOf(home)).toEqual([]);
});

test('it refuses what it cannot test', async () => {
  const home = scratchHome();
  const { args, env } = new SafariStandIn(home, { error: 'automation-off' });
  const failure = (code: number, words: string) => ({ code, stdout: '', stderr: expect.stringContaining(words) });
  expect(await home.run([...DEEP, ...args], { env })).toEqual(failure(1, 'safaridriver --enable'));
  expect(await home.run([...DEEP, '--only', 'switchBehind'])).toEqual(failure(2, 'there are: '));
  expect(await home.run(['doctor', '--only', 'pointer'])).toEqual(failure(2, '--deep'));
});
