import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { cookieCounts, filesHolding, SECRET } from '../support/logins.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';

const EXPORT = [
  '# Netscape HTTP Cookie File',
  `#HttpOnly_.example.co.uk\tTRUE\t/\tTRUE\t0\tsid\t${SECRET}`,
  `other.example\tFALSE\t/\tFALSE\t4000000000\tid\t${SECRET}`,
  `other.example\tFALSE\t/\tFALSE\t1000\told\t${SECRET}`,
  `stray ${SECRET}`,
].join('\r\n');

async function importing(home: Home, content: string | Buffer, ...args: string[]) {
  const path = join(home.root, 'export');
  writeFileSync(path, content);
  const result = await home.run(['cookies', 'import', path, ...args]);
  rmSync(path);
  expect(result.stdout + result.stderr).not.toContain(SECRET);
  return result;
}

const storeOf = (home: Home) => join(home.state, 'logins.json');

test('import says what it took and what it skipped, and leaves nothing readable', async () => {
  const home = scratchHome();
  expect((await importing(home, Buffer.from(`\uFEFF${EXPORT}`, 'utf16le'))).stdout).toBe(
    `Imported 2 cookies from a Netscape cookies.txt, for example.co.uk, other.example.
Skipped line 4: expired.
Skipped line 5: not the seven fields of a cookie.\n`,
  );
  expect([...filesHolding(home, SECRET), ...filesHolding(home, 'example.co.uk')]).toEqual([]);
  expect(statSync(storeOf(home)).mode & 0o777).toBe(0o600);
  expect((await home.run(['cookies', 'list'])).stdout).toMatch(/^example\.co\.uk .* 1 cookie, .*\nother\.example /);
  expect((await home.run(['cookies', 'forget', 'https://www.example.co.uk/'])).code).toBe(0);
  expect(await cookieCounts(home)).toEqual({ 'other.example': 1 });
  expect(await home.run(['cookies', 'forget', 'example.co.uk'])).toMatchObject({ code: 1, stdout: '' });
});

thorough('an import that fails changes nothing', async () => {
  const home = scratchHome();
  await importing(home, EXPORT, '--domain', 'other.example');
  expect(await cookieCounts(home)).toEqual({ 'other.example': 1 });
  const before = readFileSync(storeOf(home), 'utf8');
  const tooMany = Array.from({ length: 3000 }, (_, index) => `s${index}.com\tFALSE\t/\tFALSE\t0\tn\tv`).join('\n');
  const failures: [string, string[], number, string][] = [
    [`{"cookies": [{"value": "${SECRET}`, [], 1, 'cut off or not valid'],
    ['', [], 1, 'it is empty'],
    [EXPORT, ['--domain', 'absent.example'], 1, 'outside --domain'],
    [EXPORT, ['--domain', 'absent.example; Gone.example\n.away.example'], 1, 'outside --domain'],
    [EXPORT, ['--domain', 'two words'], 2, 'not a domain'],
    [tooMany, [], 1, 'at most 3000 sites'],
  ];
  for (const [content, args, code, cause] of failures) {
    expect(await importing(home, content, ...args)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  }
  expect((await home.run(['cookies', 'import', home.root])).stderr).toContain('is not a file');
  home.writeSettings({ ephemeral: true });
  expect((await importing(home, EXPORT)).stderr).toContain('--ephemeral');
  expect(readFileSync(storeOf(home), 'utf8')).toBe(before);
  expect(existsSync(join(home.state, 'daemon.json'))).toBe(false);
});

test.each([
  [
    'a damaged store',
    'damaged',
    (home: Home) =>
      writeFileSync(storeOf(home), readFileSync(storeOf(home), 'utf8').replace('"data":"', '"data":"AAAA')),
  ],
  [
    'a store whose key is gone',
    'key is missing',
    (home: Home) => rmSync(join(home.state, 'secrets', 'logins-key.json')),
  ],
])('%s is set aside with a warning, and the daemon starts', async (_, cause, damage) => {
  const home = scratchHome();
  await importing(home, EXPORT);
  damage(home);
  const damaged = readFileSync(storeOf(home), 'utf8');
  const { program } = await home.start(['--lazy']);
  await expect.poll(() => program.stderr).toContain(cause);
  await importing(home, EXPORT, '--domain', 'other.example');
  expect(await cookieCounts(home)).toEqual({ 'other.example': 1 });
  const aside = readdirSync(home.state).filter((name) => name.startsWith('logins.json.unreadable'));
  expect(aside.map((name) => readFileSync(join(home.state, name), 'utf8'))).toEqual([damaged]);
});

test('a store from a newer version is refused and left alone', async () => {
  const home = scratchHome();
  home.writeSettings({});
  writeFileSync(storeOf(home), '{"version": 2}');
  const refusal = { code: 1, stderr: expect.stringContaining('from a newer mcp-browser') };
  expect(await importing(home, EXPORT)).toMatchObject(refusal);
  expect(await home.run(['start', '--lazy', '--port', '0'])).toMatchObject(refusal);
  expect(readFileSync(storeOf(home), 'utf8')).toBe('{"version": 2}');
});

test('login_groups takes hosts and addresses, and refuses anything else', async () => {
  const home = scratchHome();
  await home.run([
    'config',
    'set',
    'login_groups.example.com',
    'sso.example.net, https://id.example.org/auth/',
    '--yes',
  ]);
  expect((await home.run(['config', 'set', 'login_groups.example.com', 'two words'])).stderr).toContain(
    'must be a host',
  );
  expect(JSON.parse((await home.run(['config', 'get', 'login_groups'])).stdout)).toEqual({
    'example.com': ['sso.example.net', 'https://id.example.org/auth/'],
  });
});
