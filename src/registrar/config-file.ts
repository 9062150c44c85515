/** Someone else's file: written whole or not at all, through its symlink, with a backup, and never over a newer change. */
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode, SetupError } from '../common/errors.ts';
import { replaceFile } from '../store/disk/replace-file.ts';

const MAX_ATTEMPTS = 5;
const MAX_BYTES = 256 * 1024 * 1024;
const PRIVATE = 0o600;

/** Empty if there is no file. A byte order mark stays in the text. */
export function readConfig(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return '';
  if (!stat.isFile() || stat.size > MAX_BYTES)
    throw new SetupError(`${path} is no config file; name one with --config.`);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (!hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw error;
    throw new SetupError(`${path} is not UTF-8, so it was left alone; save it as UTF-8.`);
  }
}

/** `edit` runs again if the file changes meanwhile. Returns whether the text changed. */
export function updateConfig(path: string, edit: (text: string) => string, holdsSecret: boolean): boolean {
  const target = resolveSymlinks(path);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const before = readConfig(target);
    const after = edit(before);
    const stat = statSync(target, { throwIfNoEntry: false });
    if (after === before) {
      if (holdsSecret && stat && (stat.mode & 0o777) !== PRIVATE) chmodSync(target, PRIVATE);
      return false;
    }
    // Renaming would get past a read-only file's protection.
    if (stat) accessSync(target, constants.W_OK);
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    const [backup, firstBackup] = [`${path}.mcp-browser.bak`, `${path}.mcp-browser.first.bak`];
    if (existsSync(backup) && !existsSync(firstBackup)) renameSync(backup, firstBackup);
    if (before) replaceFile(backup, before, PRIVATE, stat);
    const draft = `${target}.mcp-browser.${process.pid}`;
    try {
      replaceFile(draft, after, holdsSecret || !stat ? PRIVATE : stat.mode & 0o777, stat);
      // Checked as late as can be: some clients rewrite their file all the time.
      if (readConfig(target) !== before) continue;
      renameSync(draft, target);
      return true;
    } finally {
      rmSync(draft, { force: true });
    }
  }
  throw new SetupError(`${path} keeps changing, so it was left alone; quit the program that writes it, and try again.`);
}

/** The real path, even behind a link to a file that does not exist yet. */
function resolveSymlinks(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
  const folder = resolveSymlinks(dirname(path));
  try {
    return resolveSymlinks(resolve(folder, readlinkSync(path)));
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EINVAL')) throw error;
    return join(folder, basename(path));
  }
}
