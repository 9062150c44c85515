import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

/**
 * Replaces a file, through its symlink, whole or not at all. Not by write-file-atomic, which takes a short write for
 * a whole one, and so puts half a file in the old one's place on a disk that fills up.
 */
export function replaceFile(path: string, content: string, mode: number, owner?: { uid: number; gid: number }): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const old = owner ?? statSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${randomUUID()}`;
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
