/** The folder of each profile but the default one. Only a profile that the owner has added keeps it for good. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../common/errors.ts';
import { DEFAULT_PROFILE, isSameProfile, PROFILE_NAME } from '../../common/profile-names.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';
import type { Paths } from '../disk/paths.ts';
import type { Settings } from '../settings/settings-schema.ts';

const FORMAT_VERSION = 1;
const MAX_LOCAL_PROFILES = 16;

const folderOf = ({ profiles }: Paths, name: string) => join(profiles, name.toLowerCase());
const recordOf = (paths: Paths, name: string) => join(folderOf(paths, name), 'added.json');

export function pathsOfProfile(paths: Paths, name: string): Paths {
  const folder = folderOf(paths, name);
  return {
    ...paths,
    profileName: name,
    logins: join(folder, 'logins.json'),
    browserRecord: join(folder, 'browser.json'),
    profile: join(folder, 'profile'),
    runtime: join(folder, 'runtime'),
  };
}

/** Counting the default one. Gives the refusal for one more than `count`, if that is too many. */
export function profileLimitAt(count: number, settings: Settings): string | undefined {
  const limit = settings.webdriver_url ? settings.max_profiles : MAX_LOCAL_PROFILES;
  const cause = settings.webdriver_url ? 'that the setting max_profiles allows' : 'on one machine';
  return count >= limit
    ? `There are ${count} profiles, counting default, and ${limit} is the most ${cause}.`
    : undefined;
}

/** Also those that a killed daemon left. */
export function profileFolderNames({ profiles }: Paths): string[] {
  return existsSync(profiles)
    ? readdirSync(profiles)
        .filter((name) => PROFILE_NAME.test(name))
        .sort()
    : [];
}

/** The name as the owner wrote it, if they have added that profile. */
export function addedName(paths: Paths, name: string): string | undefined {
  const record = recordOf(paths, name);
  if (!existsSync(record)) return undefined;
  const written = readStore(record, FORMAT_VERSION)?.name;
  if (typeof written === 'string' && isSameProfile(written, name)) return written;
  // A damaged record must not cost the logins beside it.
  writeRecord(paths, name);
  return name;
}

export function addedProfiles(paths: Paths): string[] {
  return profileFolderNames(paths).flatMap((name) => addedName(paths, name) ?? []);
}

/** False if it was there already. */
export function addProfile(paths: Paths, name: string, settings: Settings): boolean {
  if (isSameProfile(name, DEFAULT_PROFILE) || addedName(paths, name)) return false;
  const refusal = profileLimitAt(addedProfiles(paths).length + 1, settings);
  if (refusal) throw new SetupError(`${refusal} Remove one first.`);
  writeRecord(paths, name);
  return true;
}

function writeRecord(paths: Paths, name: string): void {
  writePrivateFile(recordOf(paths, name), `${JSON.stringify({ version: FORMAT_VERSION, name })}\n`);
}

/** Call while its browser is closed. */
export function eraseProfileFolder(paths: Paths, name: string): void {
  rmSync(folderOf(paths, name), { recursive: true, force: true, maxRetries: 5 });
}

export function eraseUnlessAdded(paths: Paths, name: string): void {
  if (!existsSync(recordOf(paths, name))) eraseProfileFolder(paths, name);
}
