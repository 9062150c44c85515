/** Where other browsers keep their bookmarks. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { SetupError, UsageError } from '../common/errors.ts';
import { readJsonObject } from '../store/disk/files.ts';

export const FULL_DISK_ACCESS =
  'give your terminal Full Disk Access in System Settings, or export the bookmarks from the browser and import that file';

export function bookmarkFileOf(browser: string): string {
  // Without Full Disk Access, not even the existence of Safari's file can be checked.
  if (browser.toLowerCase() === 'safari') return join(homedir(), 'Library/Safari/Bookmarks.plist');
  if (browser.toLowerCase() === 'chrome') return chromeFile();
  throw new UsageError('--from takes safari or chrome. For another browser, export its bookmarks and give that file.');
}

function chromeFile(): string {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  const support = join(homedir(), 'Library/Application Support');
  const folders = [
    join(support, 'Google/Chrome'),
    join(config, 'google-chrome'),
    join(support, 'Chromium'),
    join(config, 'chromium'),
    join(homedir(), 'snap/chromium/common/chromium'),
  ];
  const found = folders
    .flatMap((folder) => {
      const lastUsed = Object(readJsonObject(join(folder, 'Local State'))?.profile).last_used;
      const profiles = typeof lastUsed === 'string' ? [basename(lastUsed), 'Default'] : ['Default'];
      return profiles.map((profile) => join(folder, profile, 'Bookmarks'));
    })
    .find(existsSync);
  if (found) return found;
  throw new SetupError(
    'Found no bookmarks of Chrome or Chromium; give the file "Bookmarks" in the profile folder that chrome://version shows.',
  );
}
