/** Changes to the stored profile of the browser's own window, made while no browser has it open. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../disk/files.ts';
import type { Paths } from '../disk/paths.ts';

const toForget = ({ profile }: Paths) => join(profile, 'to-forget');

/** Earlier versions kept a disk cache and favicons, whose addresses may hold passwords. */
const NO_LONGER_KEPT = ['cache/WebKitCache', 'favicons'];
/** Where the system has no folder for them, WebKit leaves files here for each sandbox. */
const SANDBOX_LEFTOVERS = ['system-cache/.flatpak', 'system-cache/webkitgtk'];

const SERVICE_WORKERS = 'data/serviceworkers';
const ADDRESS_WITH_LOGIN = /https?:\/\/[\w.~%!$&'()*+,-]*:[\w.~%!$&'()*+,-]+@/;

/** Removes caches and leftovers from the profile, and keeps what sites have stored. */
export function tidyProfile({ profile }: Paths): void {
  // A page that was loaded with a login in its address passes that on to its worker. Sites register theirs anew.
  const workers = holdsLogin(join(profile, SERVICE_WORKERS)) ? [SERVICE_WORKERS] : [];
  for (const part of [...NO_LONGER_KEPT, ...SANDBOX_LEFTOVERS, ...workers])
    rmSync(join(profile, part), { recursive: true, force: true, maxRetries: 5 });
}

function holdsLogin(folder: string): boolean {
  const databases = existsSync(folder) ? readdirSync(folder).filter((name) => name.includes('.sqlite')) : [];
  return databases.some((name) => ADDRESS_WITH_LOGIN.test(readFileSync(join(folder, name), 'latin1')));
}

export function eraseProfile({ profile }: Paths): void {
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
}

/** Only the browser can find a site's storage, so an empty file under the site's name tells the next launch. */
export function forgetAtNextStart(paths: Paths, site: string): void {
  if (existsSync(paths.profile)) writePrivateFile(join(toForget(paths), encodeURIComponent(site)), '');
}

export function isToBeForgotten(paths: Paths, site: string): boolean {
  return existsSync(join(toForget(paths), encodeURIComponent(site)));
}

export async function forgetNotedSites(paths: Paths, forget: (site: string) => Promise<void>): Promise<void> {
  const folder = toForget(paths);
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder)) await forget(decodeURIComponent(name));
  rmSync(folder, { recursive: true });
}
