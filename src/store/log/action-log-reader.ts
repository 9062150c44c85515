import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { hasCode } from '../../common/errors.ts';
import type { ActionEntry } from '../../protocol/owner/activity-api.ts';
import { logFiles } from './action-log-format.ts';

const CHUNK_BYTES = 65_536;
const MAX_LINE_CHARS = 1_000_000;

interface OpenLog {
  file: number;
  inode: number;
  position: number;
  decoder: StringDecoder;
  partialLine: string;
}

/** Reads the log from its oldest entry on. Files are tracked by inode, so a rotation loses and repeats nothing. */
export class ActionLogReader {
  private newest: OpenLog | undefined;

  constructor(private readonly path: string) {}

  /** The entries written since the last call. */
  *readNew(): Generator<ActionEntry> {
    const logs = this.openNewerLogs();
    if (this.newest) logs.unshift(this.newest);
    this.newest = logs.at(-1);
    for (const log of logs) {
      yield* readNewLines(log);
      if (log !== this.newest) closeSync(log.file);
    }
  }

  /** Goes from new to old, the way that files move, so a rotation meanwhile can show a file twice but hide none. */
  private openNewerLogs(): OpenLog[] {
    const logs: OpenLog[] = [];
    for (const path of logFiles(this.path).reverse()) {
      const log = open(path);
      if (!log) continue;
      const isKnown = log.inode === this.newest?.inode;
      if (isKnown || logs.some(({ inode }) => inode === log.inode)) closeSync(log.file);
      else if (this.newest && fstatSync(log.file).mtimeMs < fstatSync(this.newest.file).mtimeMs) closeSync(log.file);
      else logs.unshift(log);
      if (isKnown) break;
    }
    return logs;
  }
}

function open(path: string): OpenLog | undefined {
  try {
    const file = openSync(path, 'r');
    return { file, inode: fstatSync(file).ino, position: 0, decoder: new StringDecoder(), partialLine: '' };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

function* readNewLines(log: OpenLog): Generator<ActionEntry> {
  if (fstatSync(log.file).size < log.position) log.position = 0;
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    const length = readSync(log.file, chunk, 0, CHUNK_BYTES, log.position);
    if (length === 0) return;
    log.position += length;
    const lines = (log.partialLine + log.decoder.write(chunk.subarray(0, length))).split('\n');
    log.partialLine = (lines.pop() ?? '').slice(-MAX_LINE_CHARS);
    yield* lines.flatMap(parseEntry);
  }
}

/** A line that a crash cut short is passed over. */
export function parseEntry(line: string): ActionEntry[] {
  try {
    const entry = JSON.parse(line.trim());
    return typeof entry.tool === 'string' && typeof entry.time === 'string' ? [entry] : [];
  } catch {
    return [];
  }
}
