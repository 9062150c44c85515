/** `profiles add`, `profiles list` and `profiles remove`. */
import { SetupError, UsageError } from '../common/errors.ts';
import { DEFAULT_PROFILE, isSameProfile, PROFILE_NAME, PROFILE_NAME_RULE } from '../common/profile-names.ts';
import { clip, plural } from '../common/text.ts';
import type { ProfileSummary } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import {
  addedName,
  addedProfiles,
  addProfile,
  eraseProfileFolder,
  pathsOfProfile,
} from '../store/profiles/profile-folders.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { clearLeftovers } from '../webdriver/leftovers.ts';
import { askOrDoAlone } from './daemon-client.ts';
import { print, printJson } from './terminal.ts';

const ADDED = {
  known: 'is there already.',
  added: 'is added. Its logins are saved.',
  open: 'is added, and its logins are saved from now on. A site that has no open tab in it may need signing in again.',
};

export async function add(name: string): Promise<void> {
  const paths = resolvePaths();
  checkName(name);
  const outcome = await askOrDoAlone<keyof typeof ADDED>(paths, 'addProfile', { name }, () =>
    addProfile(paths, name, new SettingsSource(paths).current()) ? 'added' : 'known',
  );
  print(`The profile ${name} ${ADDED[outcome]}`);
}

export async function list(options: { json?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const profiles = await askOrDoAlone<ProfileSummary[]>(paths, 'listProfiles', {}, () =>
    [DEFAULT_PROFILE, ...addedProfiles(paths)].map((name) => ({ name, saved: true, tabs: 0 })),
  );
  if (options.json) return printJson(profiles);
  const width = Math.max(...profiles.map(({ name }) => name.length));
  for (const { name, saved, tabs } of profiles)
    print(`${name.padEnd(width)}  ${saved ? 'saved    ' : 'temporary'}  ${plural(tabs, 'tab')}`);
}

export async function remove(name: string): Promise<void> {
  const paths = resolvePaths();
  checkName(name);
  const wasThere = await askOrDoAlone(paths, 'removeProfile', { name }, async () => {
    if (!addedName(paths, name)) return false;
    // The folder holds the record of a browser that a killed daemon may have left running.
    await clearLeftovers(pathsOfProfile(paths, name), new SettingsSource(paths).current());
    eraseProfileFolder(paths, name);
    return true;
  });
  if (!wasThere) throw new SetupError(`There is no profile ${name}; "mcp-browser profiles list" shows them.`);
  print(`The profile ${name} is removed, with its tabs and logins.`);
}

function checkName(name: string): void {
  if (!PROFILE_NAME.test(name)) throw new UsageError(`"${clip(name, 60)}" is ${PROFILE_NAME_RULE}.`);
  if (isSameProfile(name, DEFAULT_PROFILE))
    throw new UsageError(
      'The default profile is always there. To sign it out of a site, use "mcp-browser cookies forget".',
    );
}
