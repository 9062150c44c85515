import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildBinary } from 'plist';
import { expect, test, vi } from 'vitest';
import { bar, folder, link, netscapeFile } from '../support/bookmarks.ts';
import type { Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';
import { Site } from '../support/site.ts';

function write(home: Home, name: string, content: string | Uint8Array): string {
  const path = join(home.root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
const run = (home: Home, ...args: string[]) => home.run(['bookmarks', ...args]);

test('with no daemon, bookmarks are found, imported once, listed and exported', async () => {
  const [home, other] = [scratchHome(), scratchHome()];
  const links = link('https://a.test/', 'A \x1b[2J<b>') + link('place:sort=8', 'Recent') + link('nonsense', 'Broken');
  const file = write(home, 'export.txt', netscapeFile(bar(links)));
  expect((await run(home, 'import', file)).stdout).toMatch(
    /^Imported 1 bookmark and 1 folder.*2 skipped.*Firefox.*"Broken"/s,
  );
  expect((await run(home, 'import', file)).stdout).toMatch(/^Imported 0 bookmarks and 0 folders.*1 already there/);
  expect(await run(home, 'import', write(home, 'bad', '{"roots":'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('JSON is broken'),
  });

  const children = [{ type: 'url', name: 'C', url: 'https://c.test/' }];
  write(home, '.config/google-chrome/Local State', '{"profile":{"last_used":"Profile 2"}}');
  write(home, '.config/google-chrome/Profile 2/Bookmarks', JSON.stringify({ roots: { bookmark_bar: { children } } }));
  const Children = [{ URLString: 'https://s.test/', URIDictionary: { title: 'S' } }];
  write(
    home,
    'Library/Safari/Bookmarks.plist',
    buildBinary({ Children: [{ Title: 'com.apple.ReadingList', Children }] }),
  );
  await run(home, 'import', '--from', 'chrome');
  await run(home, 'import', '--from', 'safari');
  const listing =
    'Bookmarks Bar/\n  A [2J<b>  https://a.test/\n  C  https://c.test/\nReading List/\n  S  https://s.test/\n';
  expect((await run(home, 'list')).stdout).toBe(listing);
  expect(statSync(join(home.state, 'library.db')).mode & 0o777).toBe(0o600);

  expect((await run(home, 'export', file)).stderr).toContain('--force');
  await run(home, 'export', file, '--force');
  await run(other, 'import', file);
  expect((await run(other, 'list')).stdout).toBe(listing);
});

thorough('an import that is killed leaves all of it or none', async () => {
  const home = scratchHome();
  await run(home, 'import', write(home, 'one.html', netscapeFile(link('https://a.test/', 'A'))));
  const links = Array.from({ length: 30_000 }, (_, number) => link(`https://a.test/${number}`, `Page ${number}`));
  const program = home.spawn([
    'bookmarks',
    'import',
    write(home, 'many.html', netscapeFile(folder('Many', links.join('')))),
  ]);
  const log = join(home.state, 'library.db-wal');
  await vi.waitUntil(() => existsSync(log) && statSync(log).size > 500_000, { timeout: 30_000, interval: 2 });
  await program.stop('SIGKILL');
  const { stdout, stderr } = await run(home, 'list');
  expect([1, 30_002]).toContain(stdout.trim().split('\n').length);
  expect(stderr).toBe('');
});

thorough('a damaged library is set aside, a newer one is refused, and browsing goes on', async () => {
  const [home, site] = [scratchHome(), await new Site().listen()];
  const path = write(home, 'state/library.db', 'no database '.repeat(100));
  expect((await run(home, 'list')).stderr).toContain('is damaged');
  const aside = readdirSync(home.state).find((name) => /damaged-[\d-]+$/.test(name)) ?? '';
  expect(readFileSync(join(home.state, aside), 'utf8')).toBe('no database '.repeat(100));

  const newer = readFileSync(path);
  newer.writeUInt32BE(99, 60);
  writeFileSync(path, newer);
  const daemon = await home.start();
  const agent = await daemon.connect();
  expect(await agent.call('navigate', { url: site.page('<title>Still here</title>') })).toContain('Still here');
  await expect.poll(() => daemon.program.stderr).toContain('format version 99');
  expect(await agent.error('list_bookmarks')).toContain('upgrade');
  expect(readFileSync(path).equals(newer)).toBe(true);
  site.close();
});

thorough('--ephemeral stores no history or download record', async () => {
  const [home, site] = [scratchHome(), await new Site().listen()];
  const daemon = await home.start(['--ephemeral', '--allow', 'download']);
  const agent = await daemon.connect();
  await agent.call('download', {
    url: await agent.call('navigate', { url: site.page('Hi') }).then(() => site.page('File')),
  });
  await daemon.program.stop();
  expect(existsSync(join(home.state, 'library.db'))).toBe(false);
  site.close();
});
