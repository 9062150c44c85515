import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DownloadsFolder } from '../../src/store/outputs/downloads-folder.ts';
import { scratchHome } from '../support/scratch.ts';

const XATTR = fileURLToPath(new URL('../stand-ins/xattr.js', import.meta.url));

function folderOn(platform: NodeJS.Platform, xattr = XATTR) {
  const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => stub.mockRestore());
  const { root, downloads } = scratchHome();
  const warn = vi.fn();
  const folder = new DownloadsFolder(downloads, warn, xattr);
  const download = (name: string) => {
    writeFileSync(join(root, 'partial'), 'body');
    return folder.adopt(name, join(root, 'partial'));
  };
  return { folder, download, warn, names: () => readdirSync(downloads).sort() };
}

test('on macOS a download is quarantined, and a screenshot is not', async () => {
  const { folder, download, warn, names } = folderOn('darwin');
  const path = await download('-r $(set up).dmg');
  await folder.write('shot.png', Buffer.from('png'));
  expect(readFileSync(`${path}.com.apple.quarantine`, 'utf8')).toMatch(/^0081;[\da-f]{8};mcp-browser;[\dA-F-]{36}$/);
  expect(names()).toEqual(['-r $(set up).dmg', '-r $(set up).dmg.com.apple.quarantine', 'shot.png']);
  expect(warn).not.toHaveBeenCalled();
});

test('a download that cannot be marked is kept, and the owner is told', async () => {
  const { download, warn } = folderOn('darwin', '/no/xattr');
  const path = await download('app.dmg');
  expect(readFileSync(path, 'utf8')).toBe('body');
  expect(warn).toHaveBeenCalledWith(expect.stringContaining(`${path} could not be quarantined`));
});

test('on Linux nothing is marked', async () => {
  const { download, names } = folderOn('linux');
  await download('app.deb');
  expect(names()).toEqual(['app.deb']);
});
