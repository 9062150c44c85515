/** The owner's files, as far as an upload may have them. */

import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { lookup } from 'mime-types';
import { messageOf, ToolError } from '../../common/errors.ts';
import type { PermissionSubject } from '../../common/permissions.ts';
import { clip, plural } from '../../common/text.ts';
import type { FileData } from '../../protocol/page/input.ts';
import { expandHome } from '../../system/home.ts';
import type { TabContext } from '../core/tab-context.ts';

const MAX_BYTES_BY_SCRIPT = 25 * 1024 * 1024;

/** Each file is a fact of its own, so that no long path can push another out of the owner's sight. */
export async function asSubject(paths: string[]): Promise<PermissionSubject> {
  const stampOf = async (path: string) => {
    const { ino, size, mtimeMs } = await lstat(path);
    return `${await realpath(path)} ${ino} ${size} ${mtimeMs}`;
  };
  const stampOfAll = async () => (await Promise.all(paths.map(stampOf))).join('\n');
  const stamp = await stampOfAll();
  const files = paths.map((path, index) => [paths.length > 1 ? `file ${index + 1} of ${paths.length}` : 'file', path]);
  return {
    facts: { ...Object.fromEntries(files), size: plural(await sizeOf(paths), 'byte') },
    async recheck() {
      if ((await stampOfAll().catch(() => undefined)) !== stamp)
        throw new ToolError('not_found', 'The file has changed.');
    },
  };
}

async function sizeOf(paths: string[]): Promise<number> {
  return (await Promise.all(paths.map((path) => stat(path)))).reduce((sum, { size }) => sum + size, 0);
}

export async function uploadablePath({ scope }: TabContext, given: string): Promise<string> {
  const expanded = expandHome(given);
  if (!isAbsolute(expanded)) throw new ToolError('invalid_argument', 'path is relative. Start it with / or ~/.');
  const path = await realpath(expanded).catch((error) => {
    throw new ToolError('not_found', `There is no file at that path (${clip(messageOf(error), 300)}). Check it.`);
  });
  if (scope.policy.isStateFile(path))
    throw new ToolError('denied', "That file is among the daemon's own state. Choose another.");
  // The driver would read a line feed as the start of a second path.
  if (!(await stat(path)).isFile() || path.includes('\n'))
    throw new ToolError('invalid_argument', 'That is no ordinary file. Name one.');
  return path;
}

/** For where only a script can hand the files over. */
export async function readForScript(paths: string[]): Promise<FileData[]> {
  if ((await sizeOf(paths)) > MAX_BYTES_BY_SCRIPT) {
    const problem =
      'The driver cannot give files to that element, and a script can pass only 25 MB. Use smaller files.';
    throw new ToolError('unsupported', problem);
  }
  const read = async (path: string) => ({
    name: basename(path),
    type: lookup(path) || '',
    base64: await readFile(path, 'base64'),
  });
  return Promise.all(paths.map(read));
}

/** `accept` is the attribute of a file input. */
export function isAccepted(path: string, accept: string): boolean {
  const kinds = accept
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const type = lookup(path) || '';
  const fits = (kind: string) =>
    kind.startsWith('.') ? path.toLowerCase().endsWith(kind) : type.startsWith(kind.replace(/\*.*/, ''));
  return kinds.length === 0 || kinds.some(fits);
}
