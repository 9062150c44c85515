/** A copy of library.db, without the files beside it, is a whole backup. */
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { link, netscapeFile } from '../support/bookmarks.ts';
import type { Home } from '../support/daemon.ts';
import { scratchHome } from '../support/scratch.ts';

async function bookmarksInBackupOf(home: Home): Promise<string> {
  const restored = scratchHome();
  mkdirSync(restored.state);
  copyFileSync(join(home.state, 'library.db'), join(restored.state, 'library.db'));
  return (await restored.run(['bookmarks', 'list'])).stdout;
}

async function daemonWithBookmark(home: Home) {
  const daemon = await home.start(['--lazy']);
  await (await daemon.connect()).call('add_bookmark', { url: 'https://agent.test/', title: 'Kept' });
  return daemon;
}

test('after a clean stop', async () => {
  const home = scratchHome();
  await daemonWithBookmark(home);
  await home.run(['stop']);
  expect(await bookmarksInBackupOf(home)).toContain('https://agent.test/');
});

test('after the clean stop of a daemon that never used what a killed one left', async () => {
  const home = scratchHome();
  await (await daemonWithBookmark(home)).program.stop('SIGKILL');
  await (await home.start(['--lazy'])).program.stop();
  expect(await bookmarksInBackupOf(home)).toContain('https://agent.test/');
});

test.for(['alone', 'beside a daemon'])('after an import %s', async (company) => {
  const home = scratchHome();
  if (company !== 'alone') await daemonWithBookmark(home);
  const file = join(home.root, 'export.html');
  writeFileSync(file, netscapeFile(link('https://imported.test/', 'Imported')));
  expect(await home.run(['bookmarks', 'import', file])).toMatchObject({ code: 0, stderr: '' });
  expect(await bookmarksInBackupOf(home)).toContain('https://imported.test/');
});
