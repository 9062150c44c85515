import { constants } from 'node:fs';
import { copyFile, link, lstat, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { BoundedMap } from '../../common/bounded-map.ts';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { collapse } from '../../common/text.ts';
import { quarantine } from '../../system/quarantine.ts';
import { isDiskFull } from '../disk/files.ts';

export const LONGEST_DOWNLOAD_MS = 1_800_000;
const MAX_NAME_BYTES = 200;
const MAX_NUMBERED_COPIES = 10_000;
const UNSAFE_CHARACTERS = /[\p{Cc}\u202a-\u202e\u2066-\u2069/\\]/gu;

export function isPlainFileName(name: string): boolean {
  return name === toPlainFileName(name);
}

/** Makes a name that a site suggested fit to be saved under. */
export function toPlainFileName(suggested: string): string {
  const name = (suggested.split(/[/\\]/).at(-1) ?? '').replace(UNSAFE_CHARACTERS, '_').replace(/^[\s.]+|\s+$/g, '');
  const extension = /\.\w{1,10}$/.exec(name)?.[0] ?? '';
  const stem = [...name.slice(0, name.length - extension.length)].slice(0, MAX_NAME_BYTES);
  while (Buffer.byteLength(stem.join('') + extension) > MAX_NAME_BYTES) stem.pop();
  return (stem.join('') + extension).trimEnd() || 'download';
}

/** The one place where tools put files. Nothing escapes it, and nothing in it is overwritten. */
export class DownloadsFolder {
  /** Where each name was last saved, which is under a number if it was taken. */
  private readonly lastSaved = new BoundedMap<string, string>(1000);

  constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
    private readonly xattr?: string,
  ) {}

  write(name: string, data: Uint8Array): Promise<string> {
    return this.underFreeName(name, (path) => writeFile(path, data, { flag: 'wx', mode: 0o600 }));
  }

  /** Takes a name as it was asked for, or the path that was given for it. Undefined if there is no such plain file. */
  async read(name: string, maxBytes: number): Promise<{ path: string; bytes: Buffer } | undefined> {
    const isOwnPath = dirname(name) === this.folder;
    if (!isOwnPath && !isPlainFileName(name)) return undefined;
    const path = this.lastSaved.get(name) ?? join(this.folder, basename(name));
    const stat = await lstat(path).catch(() => undefined);
    return stat?.isFile() && stat.size <= maxBytes ? { path, bytes: await readFile(path) } : undefined;
  }

  /** Moves a finished download in. */
  async adopt(name: string, source: string): Promise<string> {
    const saved = await this.underFreeName(name, (path) =>
      link(source, path).catch(() => copyFile(source, path, constants.COPYFILE_EXCL)),
    );
    if (process.platform === 'darwin') {
      await quarantine(saved, this.xattr).catch((error) =>
        this.warn(
          `${saved} could not be quarantined (${collapse(messageOf(error))}), so macOS will open it unchecked.`,
        ),
      );
    }
    await rm(source, { force: true });
    return saved;
  }

  private async underFreeName(suggested: string, create: (path: string) => Promise<void>): Promise<string> {
    const { name, ext } = parse(toPlainFileName(suggested));
    for (let copy = 1; ; copy++) {
      const path = join(this.folder, copy === 1 ? name + ext : `${name}-${copy}${ext}`);
      try {
        await mkdir(this.folder, { recursive: true, mode: 0o700 });
        await create(path);
        this.lastSaved.set(suggested, path);
        return path;
      } catch (error) {
        if (hasCode(error, 'EEXIST') && copy < MAX_NUMBERED_COPIES) continue;
        // Half a file must not pass for the whole.
        if (isDiskFull(error)) await rm(path, { force: true });
        throw notSaved(error);
      }
    }
  }
}

export function notSaved(error: unknown): ToolError {
  if (isDiskFull(error)) return noRoomForFile(messageOf(error));
  return new ToolError('unsupported', `The file could not be saved (${messageOf(error)}). Tell your user.`);
}

export function noRoomForFile(reason: string): ToolError {
  return new ToolError(
    'unsupported',
    `The file could not be saved (${reason}). The disk is full: ask your user to free some space.`,
  );
}

export function brokeOff(): ToolError {
  return new ToolError('navigation_failed', 'The download broke off. Try again.');
}

export function refusedByServer(origin: string, status: number): ToolError {
  const problem = `${origin} answered HTTP ${status}, so nothing was saved. Check the address, and that you are signed in.`;
  return new ToolError('navigation_failed', problem);
}
