/** What needs a Mac or a keyring, on files laid out as there. */
import { createCipheriv, createHash, pbkdf2Sync } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { borrowLogin } from '../../src/store/other-browsers/lending.ts';

let home = '';
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'mcp-browser-test-'));
  vi.stubEnv('HOME', home);
  vi.stubEnv('XDG_CONFIG_HOME', '');
  vi.stubEnv('PATH', `${join(home, 'bin')}:${process.env.PATH}`);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

function write(path, content, mode) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content, { mode });
  return join(home, path);
}
const program = (name, body) => write(`bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755);
const borrow = (browser, more = {}) => borrowLogin({ browser, domains: ['example.com'], ...more });
const MAC = 'Library/Application Support/Google/Chrome';

function chromeStore(folder, { scheme = 'v10', rounds = 1003, version = 24, value = 'ada' } = {}) {
  const cipher = createCipheriv('aes-128-cbc', pbkdf2Sync('key', 'saltysalt', rounds, 16, 'sha1'), ' '.repeat(16));
  const digest = version >= 24 ? createHash('sha256').update('.example.com').digest() : Buffer.alloc(0);
  const hex = Buffer.concat([
    Buffer.from(scheme),
    cipher.update(digest),
    cipher.update(value),
    cipher.final(),
  ]).toString('hex');
  const database = new Database(write(`${folder}/Cookies`, ''));
  database.exec(`CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('version', '${version}');
    CREATE TABLE cookies (host_key, top_frame_site_key, name, value, encrypted_value, path, expires_utc, is_secure, is_httponly, samesite);
    INSERT INTO cookies VALUES ('.example.com', '', 'sid', '', x'${hex}', '/', 15746918400000000, 1, 1, 2),
      ('.example.com', 'https://other.com', 'apart', '', x'00', '/', 0, 1, 1, 0),
      ('notexample.com', '', 'cannot-be-decrypted', '', x'76313000', '/', 0, 0, 0, -1)`);
  database.close();
}

test.for([24, 23])(
  "a Mac's Chrome store of version %i opens with the Keychain's key, and other sites' rows stay shut",
  async (version) => {
    chromeStore(`${MAC}/Default`, { version });
    program('security', '[ "$4" = "Chrome Safe Storage" ] && echo key');
    const { cookies, skipped } = await borrow('chrome');
    expect(cookies).toEqual([
      {
        name: 'sid',
        value: 'ada',
        domain: '.example.com',
        path: '/',
        secure: true,
        httpOnly: true,
        sameSite: 'Strict',
        expiry: 4_102_444_800,
      },
    ]);
    expect(skipped).toEqual([{ where: 'cookie apart', reason: expect.stringMatching(/^partitioned/) }]);
  },
);

test('a profile goes by its name or its folder, and by default is the one used last', async () => {
  const root = '.config/BraveSoftware/Brave-Browser';
  for (const value of ['Default', 'Profile 1']) chromeStore(`${root}/${value}`, { scheme: 'v11', rounds: 1, value });
  write(
    `${root}/Local State`,
    JSON.stringify({
      profile: { last_used: 'Profile 1', info_cache: { Default: { name: 'Home' }, 'Profile 1': { name: 'Work' } } },
    }),
  );
  program('secret-tool', 'printf key');
  const valueIn = async (browserProfile) => (await borrow('brave', { browserProfile })).cookies[0].value;
  expect([await valueIn(), await valueIn('home'), await valueIn('profile 1')]).toEqual([
    'Profile 1',
    'Default',
    'Profile 1',
  ]);
  await expect(valueIn('Play')).rejects.toThrow(/no profile named "Play".*Work \(Profile 1\), Home/);
});

test.for([
  [
    'a refused prompt',
    MAC,
    {},
    'echo "User canceled the operation." >&2; exit 128',
    /Keychain did not give.*canceled.*choose Allow/,
  ],
  ['a wrong key', MAC, {}, 'echo other', /key of Chrome does not fit/],
  ['a locked keyring', '.config/google-chrome', { scheme: 'v11' }, 'exit 1', /keyring, which is locked.*Unlock/],
  ['a newer store', MAC, { version: 25 }, 'echo key', /newer format \(25\).*Upgrade/],
  ['a newer cipher', MAC, { scheme: 'v20' }, 'echo key', /newer way.*Upgrade/],
])('%s is named, with the fix', async ([, root, store, answer, message]) => {
  chromeStore(`${root}/Default`, store);
  for (const name of ['security', 'secret-tool']) program(name, answer);
  await expect(borrow('chrome')).rejects.toThrow(message);
});

test('nothing is taken for an ending such as com, or if one of the sites has no login', async () => {
  chromeStore(`${MAC}/Default`);
  program('security', 'echo key');
  await expect(borrow('chrome', { domains: ['com'] })).rejects.toThrow(/ending of many sites/);
  await expect(borrow('chrome', { domains: ['example.com', 'example.org'] })).rejects.toThrow(
    /no login for example.org/,
  );
  await expect(borrow('edge')).rejects.toThrow(/No profile of Edge.*are chrome/);
});

function safariPage(domain, name, value) {
  const texts = [domain, name, '/', value].map((text) => Buffer.from(`${text}\0`));
  const record = Buffer.concat([Buffer.alloc(56), ...texts]);
  record.writeUInt32LE(record.length, 0);
  record.writeUInt32LE(5, 8);
  for (const index of texts.keys())
    record.writeUInt32LE(56 + Buffer.concat(texts.slice(0, index)).length, 16 + 4 * index);
  record.writeDoubleLE(4_102_444_800 - 978_307_200, 40);
  return Buffer.concat([Buffer.from('00000100010000001000000000000000', 'hex'), record]);
}

test("Safari's file gives the site's cookies, and one that is cut off is an error", async () => {
  const pages = [safariPage('other.com', 'a', 'b'), safariPage('.example.com', 'sid', 'ada')];
  const head = Buffer.from('cook............');
  for (const [index, number] of [2, ...pages.map(({ length }) => length)].entries())
    head.writeUInt32BE(number, 4 + 4 * index);
  const path = 'Library/Containers/com.apple.Safari/Data/Library/Cookies/Cookies.binarycookies';
  write(path, Buffer.concat([head, ...pages]));
  expect((await borrow('safari')).cookies).toMatchObject([
    { name: 'sid', value: 'ada', secure: true, httpOnly: true, expiry: 4_102_444_800 },
  ]);
  write(path, Buffer.concat([head, ...pages]).subarray(0, -3));
  await expect(borrow('safari')).rejects.toThrow(/damaged, or in a newer format/);
});
