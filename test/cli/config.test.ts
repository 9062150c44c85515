import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { scratchHome } from '../support/scratch.ts';

let home: Home;
beforeEach(() => {
  home = scratchHome();
});
const config = (line: string, env = {}) => home.run(['config', ...line.split(' ')], { env });
const get = async (key: string, env = {}) => JSON.parse((await config(`get ${key} --json`, env)).stdout);
const path = () => join(home.state, 'settings.json');
const file = () => readFileSync(path(), 'utf8');

test('a variable beats the file, which beats the default', async () => {
  expect((await config('get port')).stdout).toBe('8833\n');
  await config('set port 9000');
  expect([await get('port'), await get('port', { MCP_BROWSER_PORT: '9001' })]).toEqual([9000, 9001]);
  expect((await config('set port 9002', { MCP_BROWSER_PORT: '9001' })).stdout).toContain('MCP_BROWSER_PORT');
  await config('unset port');
  expect(await get('port')).toBe(8833);
});

test('lists and rules for a site can be set', async () => {
  await config('set blocked_origins a.test,b.test');
  await config('set sites.shop.example.com.eval deny');
  expect(JSON.parse(file())).toEqual({
    version: 1,
    blocked_origins: ['a.test', 'b.test'],
    sites: { 'shop.example.com': { eval: 'deny' } },
  });
});

test('comments are kept', async () => {
  home.writeSettings('// Top\n{\n  // Mine\n  "port": 9000, // Beside\n  /* Below */\n  "lazy": true // Last\n}\n');
  for (const line of ['set port 9001', 'set tools core', 'unset lazy', 'unset port', 'unset tools --yes']) {
    expect((await config(line)).code).toBe(0);
    expect(file().match(/Top|Mine|Beside|Below|Last/g), line).toHaveLength(5);
  }
  expect(await get('port')).toBe(8833);
});

test.for(['set permissions.upload allow', 'unset permissions.eval', 'unset blocked_origins', 'set allow upload'])(
  'without a terminal, `%s` needs --yes',
  async (line) => {
    home.writeSettings({ permissions: { eval: 'deny' }, blocked_origins: ['a.test'] });
    const before = file();
    expect(await config(line)).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    expect(file()).toBe(before);
    expect((await config(`${line} --yes`)).code).toBe(0);
    expect(file()).not.toBe(before);
  },
);

test('a broken value can be corrected, but that is no way round --yes', async () => {
  home.writeSettings({ blocked_origins: ['a.test', 'not a site'] });
  expect(await config('unset blocked_origins')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  home.writeSettings({ port: 'http' });
  expect((await config('set port 9000')).code).toBe(0);
});

test('removing what was never set does nothing', async () => {
  for (const key of ['port', 'permissions.eval', 'sites.a.test.eval'])
    expect(await config(`unset ${key}`)).toMatchObject({ code: 0, stderr: '' });
});

test.for(['set port 70000', 'set prot 1', 'set permissions.evil deny', 'get permissions.evil'])(
  '`%s` is wrong usage, and changes nothing',
  async (line) => {
    home.writeSettings({});
    expect(await config(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(/^mcp-browser: .*\n$/) });
    expect(file()).toBe('{"version":1}');
  },
);

test('a rule cannot be set inside something that is no object', async () => {
  home.writeSettings({ permissions: ['eval'] });
  expect((await config('set permissions.eval deny')).stderr).toMatch(/^mcp-browser: .*"permissions".*\n$/);
});

test('a key that stands twice is refused, since one of its rules would be lost', async () => {
  home.writeSettings('{\n"permissions": {"eval": "deny"},\n"permissions": {"upload": "deny"}\n}');
  expect(await config('get')).toMatchObject({ code: 1, stderr: expect.stringMatching(/"permissions" twice.*line 3/) });
});

test.for(['utf8', 'utf16le'] as const)('%s with a byte order mark, CRLF and a last comma is read', async (encoding) => {
  home.writeSettings('');
  writeFileSync(path(), '\ufeff{\r\n\t"port": 9000,\r\n}\r\n', encoding);
  expect(await get('port')).toBe(9000);
});
