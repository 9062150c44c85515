import {
  chmodSync,
  chownSync,
  existsSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/**
 * Replaces a file, through its symlink, whole or not at all. Not by write-file-atomic, which takes a short write for
 * a whole one, and so puts half a file in the old one's place on a disk that fills up.
 */
export function replaceFile(path: string, content: string, mode: number, owner?: { uid: number; gid: number }): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const old = owner ?? statSync(target, { throwIfNoEntry: false });
  const draft = draftOf(target);
  try {
    writeFileSync(draft, content, { mode: 0o600, flag: 'wx', flush: true });
    // Under sudo, the file stays its owner's.
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    chmodSync(draft, mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

const DRAFT = /\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function draftOf(path: string): string {
  return `${path}.${crypto.randomUUID()}`;
}

/** Removes what a process left half written as it was killed. One that is still writing finishes within `graceMs`. */
export function removeDrafts(folder: string, graceMs: number): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const path of names.filter((name) => DRAFT.test(name)).map((name) => join(folder, name))) {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (stat?.isFile() && (graceMs === 0 || Date.now() - stat.mtimeMs > graceMs)) rmSync(path, { force: true });
  }
}
