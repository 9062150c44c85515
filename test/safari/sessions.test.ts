import { expect, test } from 'vitest';
import { sample, thorough } from '../support/matrix.ts';
import { processesOf } from '../support/processes.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';

test.for(
  sample([
    ['automation-off', /Run: safaridriver --enable/],
    ['paired', /already paired.*End the program that holds it/],
    ['timeout', /Quit Safari, or start with --engine safari-preview/],
  ] as const),
)('the session error %s gets advice, and the daemon recovers', async ([error, advice]) => {
  const home = scratchHome();
  const safari = new SafariStandIn(home, { error });
  const { daemon, agent } = await safari.start();
  expect(await agent.error('current_url')).toMatch(advice);
  await expect.poll(() => daemon.program.stderr).toMatch(advice);
  expect((await home.run(['status'])).stdout).toMatch(advice);
  // An idle driver would accept anyone's session.
  expect(processesOf(home).map(({ pid }) => pid)).toEqual([daemon.program.child.pid]);
  safari.fix();
  await expect.poll(async () => (await agent.result('current_url')).text).toBe('about:blank');
});

test('doctor opens a session, since the driver says "ready" even with automation off', async () => {
  const home = scratchHome();
  const { args, env } = new SafariStandIn(home, { engine: 'safari-preview', error: 'automation-off' });
  const { code, stdout } = await home.run(['doctor', '--port', '0', ...args], { env });
  expect(stdout).toMatch(/FAIL browser .*"\/Applications\/Safari Technology Preview.app\/.*" --enable/);
  expect(code).toBe(1);
});

test('--headless is refused', async () => {
  const { code, stderr } = await scratchHome().run(['start', '--port', '0', '--engine', 'safari', '--headless']);
  expect(stderr).toBe('mcp-browser: Safari has no headless mode; leave out --headless.\n');
  expect(code).toBe(2);
});

test('away from a Mac, each call says that Safari needs one', async () => {
  const agent = await (await scratchHome().start(['--engine', 'safari'])).connect();
  expect(await agent.error('current_url')).toMatch(/only on macOS; use --engine webkitgtk/);
});

thorough('safari-preview asks for its own browser, and `stop` deletes the session', async () => {
  const home = scratchHome();
  const safari = new SafariStandIn(home, { engine: 'safari-preview' });
  const { agent } = await safari.start();
  await agent.call('current_url');
  expect(safari.isPaired).toBe(true);
  expect((await home.run(['stop'])).code).toBe(0);
  expect(safari.isPaired).toBe(false);
  expect(safari.violations()).toEqual([]);
  expect(processesOf(home)).toEqual([]);
});

test.for(sample(['SIGINT', 'SIGHUP']))(
  '%s to the process group, as from a terminal, deletes the session',
  async (signal) => {
    const home = scratchHome();
    const safari = new SafariStandIn(home);
    const { daemon, agent } = await safari.start();
    await agent.call('current_url');
    process.kill(-Number(daemon.program.child.pid), signal);
    expect(await daemon.program.exited).toBe(0);
    expect(safari.isPaired).toBe(false);
    expect(processesOf(home)).toEqual([]);
  },
);

test('a stop while the browser opens leaves no pairing', async () => {
  const home = scratchHome();
  const safari = new SafariStandIn(home);
  const { daemon } = await safari.start();
  await expect.poll(() => safari.commands()).toContain('POST /session');
  expect(await daemon.program.stop()).toBe(0);
  expect(safari.commands().at(-1)).toBe('DELETE /session');
  expect(processesOf(home)).toEqual([]);
});
