import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Home } from '../support/daemon.ts';
import { scratchHome } from '../support/scratch.ts';

const toolsIn = (jsonLines: string) => jsonLines.split('\n').flatMap((line) => (line ? JSON.parse(line).tool : []));
const entry = (tool: string, hoursAgo: number, more = {}) => {
  const time = new Date(Date.now() - hoursAgo * 3_600_000);
  return JSON.stringify({ time, client: 'c', tool, arguments: {}, result: '', durationMs: 1, outcome: 'ok', ...more });
};

const home = new Home();
beforeAll(() => {
  const folder = join(home.state, 'logs');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'actions.log.1'), `${entry('navigate', 72, { url: 'https://shop.test/?q=(' })}\n{"cut`);
  const lines = [entry('click', 3, { outcome: 'not_found' }), entry('fill', 0, { result: 'a\x1b[2J\r\n\x9b\u202eb' })];
  writeFileSync(join(folder, 'actions.log'), `${lines.join('\n')}\n`);
});
afterAll(() => home.remove());

test.for([
  ['--since 2001-01-31', ['navigate', 'click', 'fill']],
  ['--tool click', ['click']],
  ['--errors', ['click']],
  ['--since 1d', ['click', 'fill']],
  ['--grep SHOP.test/?q=(', ['navigate']],
  ['--grep shop|not_found --since 4h', ['click']],
] as const)('logs %s', async ([flags, tools]) => {
  expect(toolsIn((await home.run(['logs', '--json', ...flags.split(' ')])).stdout)).toEqual(tools);
});

test.for(['01/02/2030', '2030-02-31', 'yesterday'])('--since %s is refused', async (since) => {
  expect(await home.run(['logs', '--since', since])).toMatchObject({ code: 2, stdout: '' });
});

test('control characters stay inert, and an entry takes one line', async () => {
  for (const flags of [[], ['--json']]) {
    const { stdout } = await home.run(['logs', '--tool', 'fill', ...flags]);
    expect(stdout).toMatch(/^[ -~]*fill[ -~]*\\u001b\[2J[ -~]*\n$/);
  }
});

test('--follow starts before there is a log, and loses nothing across rotations', async () => {
  const own = scratchHome();
  const follower = own.spawn(['logs', '--follow', '--json']);
  const agent = await (await own.start(['--lazy'], { MCP_BROWSER_LOG_MAX_BYTES: '1000' })).connect();
  const names: string[] = [];
  for (let burst = 0; burst < 6; burst++) {
    for (const name of [...'abcd'].map((letter) => `${letter}${burst}`)) {
      names.push(name);
      await agent.error(name);
    }
    await expect.poll(() => toolsIn(follower.stdout)).toEqual(names);
  }
  const folder = join(own.state, 'logs');
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)));
  expect(files.map(({ mode, size }) => [mode & 0o777, size <= 1000])).toEqual(Array(6).fill([0o600, true]));
  const kept = toolsIn((await own.run(['logs', '--json'])).stdout);
  expect(kept).toEqual(names.slice(-Math.max(kept.length, 6)));
});
