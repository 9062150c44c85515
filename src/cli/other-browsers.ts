/** Where other browsers keep their bookmarks. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError, UsageError } from '../common/errors.ts';
import { installedChromiums } from '../store/other-browsers/chromium.ts';

export const FULL_DISK_ACCESS =
  'give your terminal Full Disk Access in System Settings, or export the bookmarks from the browser and import that file';

export function bookmarkFileOf(browser: string): string {
  // Without Full Disk Access, not even the existence of Safari's file can be checked.
  if (browser.toLowerCase() === 'safari') return join(homedir(), 'Library/Safari/Bookmarks.plist');
  if (browser.toLowerCase() === 'chrome') return chromeFile();
  throw new UsageError('--from takes safari or chrome. For another browser, export its bookmarks and give that file.');
}

function chromeFile(): string {
  const found = installedChromiums()
    .filter(({ browser }) => browser.startsWith('chrom'))
    .flatMap(({ profiles }) => profiles.map(({ folder }) => join(folder, 'Bookmarks')))
    .find(existsSync);
  if (found) return found;
  throw new SetupError(
    'Found no bookmarks of Chrome or Chromium; give the file "Bookmarks" in the profile folder that chrome://version shows.',
  );
}
