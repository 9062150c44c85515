/** Changes to the stored profile of the browser's own window, made while no browser has it open. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivate } from './files.ts';
import type { Paths } from './paths.ts';

const toForget = ({ profile }: Paths) => join(profile, 'to-forget');

export function eraseProfile({ profile }: Paths): void {
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
}

/** Only the browser knows where a site's storage lies, so an empty file under the site's name asks it. */
export function forgetAtNextStart(paths: Paths, site: string): void {
  if (existsSync(paths.profile)) writePrivate(join(toForget(paths), encodeURIComponent(site)), '');
}

export async function forgetNotedSites(paths: Paths, forget: (site: string) => Promise<void>): Promise<void> {
  const folder = toForget(paths);
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder)) await forget(decodeURIComponent(name));
  rmSync(folder, { recursive: true });
}
