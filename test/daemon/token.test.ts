import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INITIALIZE, mcpHeaders, openSession, send } from '../support/http.ts';
import { scratchHome } from '../support/scratch.ts';

const statusWith = async (port: number, token: string) =>
  (await send(port, 'POST /mcp', mcpHeaders(token), INITIALIZE)).status;

test('the token has 256 bits and lasts across restarts, unless --rotate-token is given', async () => {
  const home = scratchHome();
  const { stdout } = await home.run(['token']);
  expect(stdout).toMatch(/^[\w-]{43}\n$/);
  const token = stdout.trim();
  for (const _ of ['start', 'restart']) {
    const { port, program } = await home.start(['--lazy']);
    expect(await statusWith(port, token)).toBe(200);
    await program.stop();
    expect(program.stdout + program.stderr).not.toContain(token);
  }
  const rotated = await home.start(['--lazy', '--rotate-token']);
  expect(await statusWith(rotated.port, token)).toBe(401);
  expect(await statusWith(rotated.port, (await home.run(['token'])).stdout.trim())).toBe(200);
});

test("all state is its owner's alone", async () => {
  const home = scratchHome();
  await home.run(['config', 'set', 'lazy', 'true']);
  await home.start();
  await home.run(['call', 'no_such_tool']);
  const names = readdirSync(home.state, { recursive: true, encoding: 'utf8' });
  expect(names).toEqual(expect.arrayContaining(['secrets/token.json', 'secrets/owner-key.json', 'logs/actions.log']));
  for (const name of ['.', ...names]) {
    const stat = statSync(join(home.state, name));
    expect(stat.mode & 0o777, name).toBe(stat.isDirectory() ? 0o700 : 0o600);
  }
});

test('`token --rotate` takes effect at once, open streams included', async () => {
  const home = scratchHome();
  const daemon = await home.start(['--lazy']);
  const events = await send(daemon.port, 'GET /mcp', await openSession(daemon));
  const status = await send(daemon.port, 'GET /mcp', mcpHeaders(daemon.token));
  expect([events.status, status.status]).toEqual([200, 200]);
  const fresh = (await home.run(['token', '--rotate'])).stdout.trim();
  await Promise.all([events.ended, status.ended]);
  expect(await statusWith(daemon.port, daemon.token)).toBe(401);
  expect(await statusWith(daemon.port, fresh)).toBe(200);
});

test('a damaged token file is named, and a new token takes its place', async () => {
  const home = scratchHome();
  await home.run(['token']);
  writeFileSync(join(home.state, 'secrets', 'token.json'), '{"val');
  expect(await home.run(['token'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^[\w-]{43}\n$/),
    stderr: expect.stringContaining('token.json is damaged, and was moved to'),
  });
  expect((await home.run(['token', '--rotate'])).stdout).toBe(`${home.secret('token')}\n`);
});
