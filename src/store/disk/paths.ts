import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { messageOf, SetupError } from '../../common/errors.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import { expandHome } from '../../system/home.ts';

export interface Paths {
  /** Every folder that holds state. No tool may read or write in them, `downloads` apart. */
  stateFolders: string[];
  /** `MCP_BROWSER_HOME`, if it is set. */
  home: string | undefined;
  /** Whose `logins`, `browserRecord`, `profile` and `runtime` these are. */
  profileName: string;
  /** A folder for each profile but the default one. */
  profiles: string;
  settings: string;
  /** A copy of the settings file, for when that is lost. */
  lastGoodSettings: string;
  registrations: string;
  /** Copies of this program that were run from npx's cache. */
  programCopies: string;
  /** What a daemon prints when it has no terminal. */
  daemonOutput: string;
  /** Undefined where the Keychain holds the secrets. */
  secrets: string | undefined;
  /** The owner's passwords for sites, each in an encrypted file. */
  siteSecrets: string;
  shellProfiles: string;
  counters: string;
  /** What `doctor --deep` found. */
  measurements: string;
  logins: string;
  daemonRecord: string;
  browserRecord: string;
  actionLog: string;
  /** What sites store in the browser's own window, cookies apart. */
  profile: string;
  zooms: string;
  recordings: string;
  scripts: string;
  /** Bookmarks, history, favicons and the record of downloads. */
  library: string;
  /** Scratch space of the running browser. */
  runtime: string;
  /** Downloads that are still arriving. */
  partialDownloads: string;
  downloads: string;
}

export function resolvePaths(): Paths {
  const home = process.env.MCP_BROWSER_HOME ? resolve(expandHome(process.env.MCP_BROWSER_HOME)) : undefined;
  const { config, data, log } = home
    ? { config: home, data: home, log: join(home, 'logs') }
    : envPaths('mcp-browser', { suffix: '' });
  return {
    stateFolders: [...new Set([config, data, log])],
    home,
    profileName: DEFAULT_PROFILE,
    profiles: join(data, 'profiles'),
    registrations: join(data, 'registrations.json'),
    programCopies: join(data, 'program'),
    daemonOutput: join(log, 'daemon.log'),
    settings: join(config, 'settings.json'),
    lastGoodSettings: join(data, 'settings.last-good.json'),
    secrets: process.platform === 'darwin' && !home ? undefined : join(data, 'secrets'),
    siteSecrets: join(data, 'site-secrets'),
    shellProfiles: join(data, 'shells.json'),
    measurements: join(data, 'measurements.json'),
    counters: join(data, 'counters.json'),
    logins: join(data, 'logins.json'),
    daemonRecord: join(data, 'daemon.json'),
    browserRecord: join(data, 'browser.json'),
    actionLog: join(log, 'actions.log'),
    profile: join(data, 'profile'),
    zooms: join(data, 'zoom.json'),
    recordings: join(data, 'recordings'),
    scripts: join(data, 'scripts'),
    library: join(data, 'library.db'),
    runtime: join(data, 'runtime'),
    partialDownloads: join(data, 'partial-downloads'),
    downloads: home ? join(home, 'downloads') : join(homedir(), 'Downloads', 'mcp-browser'),
  };
}

export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    chmodSync(path, 0o700);
  } catch (error) {
    throw new SetupError(
      `Cannot use the folder ${path} (${messageOf(error)}); fix it, or set MCP_BROWSER_HOME to another.`,
    );
  }
}
