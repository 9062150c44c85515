import { SetupError } from '../../common/errors.ts';
import { DEFAULT_PROFILE, isSameProfile, PROFILE_NAME } from '../../common/profile-names.ts';
import { clip } from '../../common/text.ts';
import type { LoginSummary } from '../../protocol/owner/command-line-api.ts';
import type { Paths } from '../disk/paths.ts';
import { forgetAtNextStart } from '../profiles/profile.ts';
import { addedName, addedProfiles, pathsOfProfile } from '../profiles/profile-folders.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { withBrowsersStorage } from './browsers-storage.ts';
import type { ImportedLogins } from './login-format.ts';
import { SavedLogins } from './saved-logins.ts';

/** What the owner can do with a profile's logins, whether its browser is open or not. */
export interface OwnersLogins {
  list(): LoginSummary[];
  import(data: ImportedLogins): void | Promise<void>;
  /** Says whether the site had a login. */
  forget(site: string): boolean | Promise<boolean>;
  setSignedIn(site: string, isSignedIn: boolean): void;
}

/** For a profile that no daemon has open. */
export function closedLogins(paths: Paths, secrets: SecretStore, warn: (message: string) => void): OwnersLogins {
  const saved = new SavedLogins(warn).storeIn(paths, secrets);
  const list = () => withBrowsersStorage(saved.list(), paths);
  return {
    list,
    import: (data) => saved.import(data),
    forget(site) {
      const wasListed = list().some((login) => login.site === site);
      forgetAtNextStart(paths, site);
      return saved.forget(site) || wasListed;
    },
    setSignedIn: (site, isSignedIn) => saved.setSignedIn(site, isSignedIn),
  };
}

/** Those of the default profile, or of one that the owner has added. */
export function pathsOfAdded(paths: Paths, profile = DEFAULT_PROFILE): Paths {
  if (isSameProfile(profile, DEFAULT_PROFILE)) return paths;
  const name = PROFILE_NAME.test(profile) && addedName(paths, profile);
  if (name) return pathsOfProfile(paths, name);
  throw new SetupError(`There is no added profile "${clip(profile, 60)}"; add it with "mcp-browser profiles add".`);
}

/** Of the one profile, or else of all that keep logins. */
export async function listLogins(
  paths: Paths,
  profile: string | undefined,
  use: (profile: string, list: (logins: OwnersLogins) => LoginSummary[]) => LoginSummary[] | Promise<LoginSummary[]>,
): Promise<LoginSummary[]> {
  const all: LoginSummary[] = [];
  for (const name of profile === undefined ? [DEFAULT_PROFILE, ...addedProfiles(paths)] : [profile]) {
    const own = isSameProfile(name, DEFAULT_PROFILE) ? {} : { profile: name };
    all.push(...(await use(name, (logins) => logins.list())).map((login) => ({ ...login, ...own })));
  }
  return all;
}
