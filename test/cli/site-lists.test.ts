/** Lists of sites, as people type them. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { sample, thorough } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';

let home: Home;
beforeEach(() => {
  home = scratchHome();
});
const set = (key: string, value: string) => home.run(['config', 'set', key, value, '--yes']);
const get = async (key: string, env = {}) =>
  JSON.parse((await home.run(['config', 'get', key, '--json'], { env })).stdout);
const stored = () => JSON.parse(readFileSync(join(home.state, 'settings.json'), 'utf8'));

const TYPED = ' A.Example, .b.example;*.c.example\r\nHTTPS://ada:pw@D.example:8443/x?y=1#z\ta.example,\n';
const READ = ['a.example', 'b.example', 'c.example', 'https://d.example:8443'];

test.for(sample(['blocked_origins', 'allowed_origins', 'sensitive_sites', 'download_proxy_bypass'], 2))(
  '%s is read alike from a command, a variable and the file',
  async (name) => {
    expect(await get(name, { [`MCP_BROWSER_${name.toUpperCase()}`]: TYPED })).toEqual(READ);
    await set(name, TYPED);
    expect(stored()[name]).toEqual(READ);
    for (const value of [[TYPED], TYPED]) {
      home.writeSettings({ [name]: value });
      expect(await get(name)).toEqual(READ);
    }
  },
);

test('a rule takes several sites, and one of them can be changed however the file spells it', async () => {
  await set('sites.A.example, https://b.example/page.html.eval', 'deny');
  expect(stored().sites).toEqual({ 'a.example': { eval: 'deny' }, 'https://b.example': { eval: 'deny' } });

  home.writeSettings({ sites: { 'a.example': { eval: 'allow' }, 'A.example,b.example': { eval: 'deny' } } });
  expect(await get('sites.A.EXAMPLE.eval')).toBe('deny');
  expect((await home.run(['config', 'unset', 'sites.b.example.eval'])).stderr).toContain('--yes');
  await set('sites.a.example.eval', 'ask');
  expect(await get('sites')).toEqual({ 'a.example': { eval: 'ask' }, 'b.example': { eval: 'deny' } });
});

test('login groups take lists on both sides, and keep the paths of their addresses', async () => {
  const hosts = ['sso.example', 'https://id.example/Realm/', 'c.example'];
  await set('login_groups.A.example;b.example', 'SSO.example https://id.example/Realm/,c.example');
  expect(stored().login_groups).toEqual({ 'a.example': hosts, 'b.example': hosts });
  home.writeSettings({ login_groups: { 'a.example': ['sso.example,c.example'] } });
  expect(await get('login_groups')).toEqual({ 'a.example': ['sso.example', 'c.example'] });
});

test.for([
  ['blocked_origins', 'a.example, b..example', '"b..example"'],
  ['blocked_origins', '["a.example:99999"]', '"a.example:99999"'],
  ['sites.a!b.example.eval', 'deny', '"a!b.example"'],
  ['login_groups.a.example', 'b!c.example', '"b!c.example"'],
  ['allowed_origins', 'https://a.example/?next=x,evil.example', 'put a space'],
])('%s refuses %s, and says why', async ([key = '', value = '', cause = '']) => {
  home.writeSettings({});
  expect(await set(key, value)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(stored()).toEqual({ version: 1 });
});

test('a variable with a dead entry is refused', async () => {
  const { code, stderr } = await home.run(['config', 'get'], { env: { MCP_BROWSER_BLOCKED_ORIGINS: 'a..example' } });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/MCP_BROWSER_BLOCKED_ORIGINS.*"a\.\.example"/)]);
});

thorough("an earlier version's file opens: joined entries block each site, and doctor names dead ones", async () => {
  const blocked_origins = ['a.localhost,b.localhost', 'c.localhost, d.localhost'];
  home.writeSettings({ blocked_origins, allowed_origins: ['a!b'] });
  const agent = await (await home.start()).connect();
  for (const url of ['a', 'b', 'c', 'd'].map((name) => `${name}.localhost`))
    expect(await agent.error('navigate', { url })).toMatch(/^denied: .*blocked_origins/);
  // Dropping the dead entry would have emptied the list, which allows every site.
  expect(await agent.error('navigate', { url: 'e.localhost' })).toMatch(/^denied: .*allowed_origins/);
  expect((await home.run(['doctor'])).stdout).toMatch(/FAIL sites .*allowed_origins.*"a!b"/);
});
