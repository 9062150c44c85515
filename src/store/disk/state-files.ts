/** Recognises the daemon's own files by device and inode, since mounts and links give a file more paths. */
import { type BigIntStats, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Paths } from './paths.ts';

/** Reaches every store and secret. Below that lie only caches, which are large. */
const STORE_DEPTH = 2;

export function isStateFile({ stateFolders, downloads }: Paths, path: string): boolean {
  const downloadsId = identityOf(downloads);
  const stats = statOf(path);
  // A file's folders reveal no hard link, so every state file is compared if it has several links.
  const depth = stats?.isFile() && stats.nlink > 1 ? Number.POSITIVE_INFINITY : STORE_DEPTH;
  const contents = stateFolders.flatMap((folder) => identitiesIn(folder, depth, downloadsId));
  // /proc shows the daemon's memory and open files under other names.
  const guarded = new Set([...[...stateFolders, '/proc'].map(identityOf), ...contents]);
  // The nearest ancestor decides: the downloads may lie inside a state folder, or around one.
  for (const identity of withAncestors(realPath(path)).map(identityOf)) {
    if (identity === undefined) continue;
    if (guarded.has(identity)) return true;
    if (identity === downloadsId) return false;
  }
  return false;
}

/** A symlink stands for its target, and is not entered. */
function identitiesIn(folder: string, depth: number, except: string | undefined): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    const identity = identityOf(path);
    if (identity === undefined || identity === except) return [];
    return [identity, ...(entry.isDirectory() && depth > 1 ? identitiesIn(path, depth - 1, except) : [])];
  });
}

function withAncestors(path: string): string[] {
  const paths = [path];
  for (let inner = path; inner !== dirname(inner); inner = dirname(inner)) paths.push(dirname(inner));
  return paths;
}

function identityOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats && `${stats.dev}:${stats.ino}`;
}

const statOf = (path: string): BigIntStats | undefined => ifReachable(() => statSync(path, { bigint: true }));
const entriesOf = (folder: string) => ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
const realPath = (path: string) => ifReachable(() => realpathSync.native(path)) ?? resolve(path);

function ifReachable<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
