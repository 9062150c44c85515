/** Files that the browser saved unasked. They stay in a private folder until the policy has ruled on them. */
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError } from '../common/errors.ts';
import type { Page } from './page.ts';
import { poll } from './waiting.ts';

const PARTIAL = '.wkdownload';
const LONGEST_DOWNLOAD_MS = 1_800_000;
const UNCLAIMED_LIFE_MS = 60_000;

const claimed = new Set<string>();

/** The paths of the downloads that no call has taken on. */
export function heldDownloads(folder: string | undefined): string[] {
  if (!folder || !existsSync(folder)) return [];
  const paths = readdirSync(folder).map((name) =>
    join(folder, name.endsWith(PARTIAL) ? name.slice(0, -PARTIAL.length) : name),
  );
  return [...new Set(paths)].filter((path) => !claimed.has(path));
}

/** Moves a download to the downloads folder once it is whole, if the owner allows. Otherwise it is deleted. */
export async function releaseDownload(page: Page, path: string, site: string, filename?: string): Promise<string> {
  const { access, downloads, signal } = page.scope;
  claimed.add(path);
  try {
    access.admit(site);
    await access.demand('download', site);
    // The browser makes an empty file under the final name first, and the partial one right after.
    await poll(() => existsSync(path + PARTIAL) || sizeOf(path) > 0, 200, signal);
    const hasEnded = await poll(() => !existsSync(path + PARTIAL), LONGEST_DOWNLOAD_MS, signal);
    if (!hasEnded || !existsSync(path)) throw new ToolError('navigation_failed', 'The download broke off. Try again.');
    return await downloads.adopt(filename ?? path, path);
  } finally {
    discard(path);
    claimed.delete(path);
  }
}

/** What a page downloads by itself, with no call behind it, is never released. */
export function discardUnclaimed(folder: string | undefined): void {
  for (const path of heldDownloads(folder)) {
    const made = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - made > UNCLAIMED_LIFE_MS) discard(path);
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function discard(path: string): void {
  for (const each of [path, path + PARTIAL]) rmSync(each, { force: true });
}
