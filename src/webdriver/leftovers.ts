/** Clears up after a daemon that had no time to. Call it only while holding the daemon record. */

import { rmSync } from 'node:fs';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { dirname } from 'node:path';
import { withLogin } from '../common/address.ts';
import type { Paths } from '../store/disk/paths.ts';
import { removeDrafts } from '../store/disk/replace-file.ts';
import { tidyProfile } from '../store/profiles/profile.ts';
import { eraseUnlessAdded, pathsOfProfile, profileFolderNames } from '../store/profiles/profile-folders.ts';
import { type LaunchRecord, readBrowserRecord } from '../store/records/browser-record.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { endMarked, endProcesses } from '../system/child-program.ts';
import { bootId, descendantsOf, isRunning } from '../system/process-table.ts';

const DELETE_WAIT_MS = 4000;
const LONGEST_WRITE_MS = 10_000;

export async function clearAllLeftovers(paths: Paths, settings: Settings): Promise<void> {
  const ofProfile = async (name: string) => {
    await clearLeftovers(pathsOfProfile(paths, name), settings);
    eraseUnlessAdded(paths, name);
  };
  // Only the daemon writes recordings, while a command may be writing the others at this moment.
  removeDrafts(paths.recordings, 0);
  const profiles = profileFolderNames(paths).map((name) => dirname(pathsOfProfile(paths, name).logins));
  for (const folder of [...paths.stateFolders, paths.siteSecrets, paths.secrets ?? [], profiles].flat())
    removeDrafts(folder, LONGEST_WRITE_MS);
  await Promise.all([clearLeftovers(paths, settings), ...profileFolderNames(paths).map(ofProfile)]);
}

export async function clearLeftovers(paths: Paths, settings: Settings): Promise<void> {
  const record = readBrowserRecord(paths.browserRecord);
  if (record) {
    const isSameBoot = record.boot === bootId();
    const running = isSameBoot ? record.processes.filter(isRunning) : [];
    // Traced first: once the session is deleted, the browser's children are orphans.
    const family = [...running, ...descendantsOf(running.map(({ pid }) => pid))];
    // Safari stays paired with a session whose driver is simply ended.
    const url = record.session && addressOf(record.session, isSameBoot, settings);
    if (url) await sendDelete(url);
    await endProcesses(family);
    if (record.mark) await endMarked(record.mark);
  }
  for (const path of [paths.browserRecord, paths.runtime, paths.partialDownloads])
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  tidyProfile(paths);
}

/** Undefined where another program may have the driver's address by now. */
function addressOf(
  { url, id, driver }: NonNullable<LaunchRecord['session']>,
  isSameBoot: boolean,
  { webdriver_url: remote }: Settings,
): URL | undefined {
  const own = driver && isSameBoot && isRunning(driver) ? url : undefined;
  const base = own ?? (!driver && remote && withLogin(new URL(remote), undefined).href === url ? remote : undefined);
  if (!base) return undefined;
  const address = new URL(base);
  address.pathname = `${address.pathname.replace(/\/$/, '')}/session/${encodeURIComponent(id)}`;
  return address;
}

/** Whatever the answer, nothing more can be done for the session. */
function sendDelete(url: URL): Promise<void> {
  const request = url.protocol === 'https:' ? secureRequest : plainRequest;
  return new Promise((resolve) => {
    request(url, { method: 'DELETE', agent: false, signal: AbortSignal.timeout(DELETE_WAIT_MS) }, (response) =>
      response.resume(),
    )
      .on('error', () => resolve())
      .on('close', resolve)
      .end();
  });
}
