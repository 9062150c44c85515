/** The owner's files, as far as an upload may have them. */

import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { lookup } from 'mime-types';
import { messageOf, ToolError } from '../../common/errors.ts';
import type { PermissionSubject } from '../../common/permissions.ts';
import { clip, plural } from '../../common/text.ts';
import type { FileData } from '../../protocol/page/input.ts';
import { expandHome } from '../../system/home.ts';
import type { TabContext } from '../core/tab-context.ts';

const MAX_BYTES_BY_SCRIPT = 25 * 1024 * 1024;

const MAX_FILES_IN_FOLDER = 1000;
const MAX_NAMED_FILES = 30;

export interface Upload {
  paths: string[];
  /** Set where `paths` are all that this folder holds. */
  folder?: string;
}

export async function uploadable(context: TabContext, given: string[]): Promise<Upload> {
  const paths = await Promise.all(given.map((path) => uploadablePath(context, path, given.length === 1)));
  const [folder = ''] = paths;
  return (await stat(folder)).isDirectory() ? { folder, paths: await filesIn(context, folder) } : { paths };
}

/** Without hidden files, as a browser takes a folder. */
async function filesIn(context: TabContext, folder: string): Promise<string[]> {
  const refusal = (problem: string) => new ToolError('invalid_argument', `That folder ${problem}.`);
  const [files, folders] = [[] as string[], [folder]];
  for (const each of folders) {
    for (const entry of (await readdir(each, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'))) {
      const path = join(each, entry.name);
      if (entry.isSymbolicLink())
        throw refusal(
          `holds a link, ${clip(relative(folder, path), 200)}, which may lead anywhere. Remove it, or give paths`,
        );
      if (entry.isDirectory()) folders.push(path);
      else files.push(await uploadablePath(context, path, false));
      if (files.length + folders.length > MAX_FILES_IN_FOLDER)
        throw refusal(`holds over ${MAX_FILES_IN_FOLDER} files. Choose a smaller one`);
    }
  }
  if (files.length === 0) throw refusal('holds no files. Choose another');
  return files.sort();
}

/** Each file is a fact of its own, so that no long path can push another out of the owner's sight. */
export async function asSubject(context: TabContext, { paths, folder }: Upload): Promise<PermissionSubject> {
  const stampOf = async (path: string) => {
    const { ino, size, mtimeMs } = await lstat(path);
    return `${await realpath(path)} ${ino} ${size} ${mtimeMs}`;
  };
  const stampOfAll = async () =>
    (await Promise.all((folder ? await filesIn(context, folder) : paths).map(stampOf))).join('\n');
  const stamp = await stampOfAll();
  const files = paths
    .slice(0, MAX_NAMED_FILES)
    .map((path, index) => [
      paths.length > 1 ? `file ${index + 1} of ${paths.length}` : 'file',
      folder ? relative(folder, path) : path,
    ]);
  return {
    facts: {
      ...(folder && { folder, holds: plural(paths.length, 'file') }),
      ...Object.fromEntries(files),
      size: plural(await sizeOf(paths), 'byte'),
    },
    async recheck() {
      if ((await stampOfAll().catch(() => undefined)) !== stamp)
        throw new ToolError('not_found', 'The file has changed.');
    },
  };
}

async function sizeOf(paths: string[]): Promise<number> {
  return (await Promise.all(paths.map((path) => stat(path)))).reduce((sum, { size }) => sum + size, 0);
}

async function uploadablePath({ scope }: TabContext, given: string, mayBeFolder: boolean): Promise<string> {
  const expanded = expandHome(given);
  if (!isAbsolute(expanded)) throw new ToolError('invalid_argument', 'path is relative. Start it with / or ~/.');
  const path = await realpath(expanded).catch((error) => {
    throw new ToolError('not_found', `There is no file at that path (${clip(messageOf(error), 300)}). Check it.`);
  });
  if (scope.policy.isStateFile(path))
    throw new ToolError('denied', "That file is among the daemon's own state. Choose another.");
  // The driver would read a line feed as the start of a second path.
  const found = await stat(path);
  if (!(found.isFile() || (mayBeFolder && found.isDirectory())) || path.includes('\n'))
    throw new ToolError('invalid_argument', 'That is no ordinary file. Name files, or one folder.');
  return path;
}

/** For where only a script can hand the files over. */
export async function readForScript({ paths, folder }: Upload): Promise<FileData[]> {
  if ((await sizeOf(paths)) > MAX_BYTES_BY_SCRIPT) {
    const problem =
      'The driver cannot give files to that element, and a script can pass only 25 MB. Use smaller files.';
    throw new ToolError('unsupported', problem);
  }
  const read = async (path: string) => ({
    name: basename(path),
    ...(folder && { relativePath: relative(dirname(folder), path) }),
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
