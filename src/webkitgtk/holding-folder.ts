/** MiniBrowser saves every download unasked. The files stay in a private folder until they are claimed. */
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { HeldDownload } from '../engine/backend.ts';
import { isOnFullDisk } from '../store/disk/full-disk.ts';
import { brokeOff, LONGEST_DOWNLOAD_MS, noRoomForFile } from '../store/outputs/downloads-folder.ts';
import { poll } from '../system/waiting.ts';

const PARTIAL = '.wkdownload';
const UNCLAIMED_LIFE_MS = 60_000;

export function downloadsIn(folder: string): HeldDownload[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const whole = names.map((name) => (name.endsWith(PARTIAL) ? name.slice(0, -PARTIAL.length) : name));
  return [...new Set(whole)].map((name) => heldAt(join(folder, name)));
}

export function discardOld(unclaimed: HeldDownload[]): void {
  for (const download of unclaimed) {
    const made = statSync(download.id, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - made > UNCLAIMED_LIFE_MS) void download.discard();
  }
}

function heldAt(path: string): HeldDownload {
  return {
    id: path,
    name: basename(path),
    async finish(signal) {
      // The browser makes an empty file under the final name first, and the partial one right after.
      const hasBegun = () => existsSync(path + PARTIAL) || Boolean(statSync(path, { throwIfNoEntry: false })?.size);
      await poll(hasBegun, 200, signal);
      const hasEnded = await poll(() => !existsSync(path + PARTIAL), LONGEST_DOWNLOAD_MS, signal);
      if (hasEnded && existsSync(path)) return path;
      throw isOnFullDisk(dirname(path)) ? noRoomForFile('the download broke off') : brokeOff();
    },
    progress: async () => ({ received: statSync(path + PARTIAL, { throwIfNoEntry: false })?.size ?? 0, total: null }),
    async discard() {
      for (const each of [path, path + PARTIAL]) rmSync(each, { force: true });
    },
  };
}
