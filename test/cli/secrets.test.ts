import { expect, onTestFinished, test, vi } from 'vitest';
import { resolvePaths } from '../../src/store/disk/paths.ts';
import { openSecrets } from '../../src/store/secrets/secrets.ts';
import { SiteSecrets } from '../../src/store/secrets/site-secrets.ts';
import { scratchHome } from '../support/scratch.ts';

test('secrets are set, replaced, listed and removed, and no value is printed', async () => {
  const home = scratchHome();
  const set = (...args) => home.run(['secrets', 'set', ...args, '--yes'], { input: 'hunter2!\n' });
  expect((await set('Shop', '--site', 'Shop.Example.com', '--site', 'https://a.example/')).stdout).toContain('stored');
  expect((await set('SHOP', '--site', 'shop.example.com')).stdout).toContain('replaced');
  await set('VAULT', '--site', 'a.example, b.example', '--command', 'vault read hunter2');
  expect(JSON.parse((await home.run(['secrets', 'list', '--json'])).stdout)).toEqual([
    { name: 'SHOP', kind: 'password', sites: ['shop.example.com'] },
    { name: 'VAULT', kind: 'command', sites: ['a.example', 'b.example'] },
  ]);
  expect((await home.run(['secrets', 'remove', 'SHOP'])).code).toBe(0);
  expect((await home.run(['secrets', 'remove', 'SHOP'])).code).toBe(1);
  expect((await home.run(['secrets', 'list'])).stdout).toBe('VAULT  command   a.example, b.example\n');
});

test.for([
  ['A --site a.example', 'hunter2!', /terminal, or add --yes/],
  ['A --site a.example --command true', '', /terminal, or add --yes/],
  ['A hunter2! --site a.example --yes', '', /Other users can see a command line/],
  ['../A --site a.example --yes', 'hunter2!', /starts with a letter/],
  ['A --site http://a.example --yes', 'hunter2!', /plain http/],
  ['A --site co.uk --yes', 'hunter2!', /sites of others/],
  ['A --site * --yes', 'hunter2!', /each site must be/],
  ['A --site a.example --yes', '\n', /empty/],
  ['A --site a.example --yes --totp', 'hunter2!', /no seed/],
])('secrets set %s is refused, and stores nothing', async ([args, input, cause]) => {
  const home = scratchHome();
  const { code, stderr } = await home.run(['secrets', 'set', ...args.split(' ')], { input });
  expect([code === 0, stderr.includes('hunter2')]).toEqual([false, false]);
  expect(stderr).toMatch(cause);
  expect((await home.run(['secrets', 'list'])).stdout).toBe('No secrets are stored.\n');
});

test.for([
  ['UTF-16', Buffer.from('\ufeffhünter2!\r\n', 'utf16le')],
  ['two line ends', 'hünter2!\n\n'],
  ['a byte order mark', '\ufeffhünter2!'],
])('a value with %s is stored as it was meant', async ([, input]) => {
  const home = scratchHome();
  await home.run(['secrets', 'set', 'A', '--site', 'a.example', '--yes'], { input });
  vi.stubEnv('MCP_BROWSER_HOME', home.state);
  onTestFinished(() => void vi.unstubAllEnvs());
  const paths = resolvePaths();
  expect(new SiteSecrets(paths.siteSecrets, openSecrets(paths), () => {}).named('A').text).toBe('hünter2!');
});
