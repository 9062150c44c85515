import { closeSync, existsSync, fchmodSync, fstatSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Logger, pino } from 'pino';
import { messageOf } from '../../common/errors.ts';
import type { ActionEntry } from '../../protocol/owner/activity-api.ts';
import { makePrivateFolder } from '../disk/paths.ts';
import { logFiles } from './action-log-format.ts';

const FORMAT_VERSION = 1;

/** One JSON line per call. Written before the reply leaves, so that no answered call is missing after a crash. */
export class ActionLog {
  private readonly logger: Logger;
  private failing = false;

  constructor(
    private readonly path: string,
    private readonly maxBytes: number,
    private readonly warn: (message: string) => void,
  ) {
    this.logger = pino(
      { base: { v: FORMAT_VERSION }, timestamp: pino.stdTimeFunctions.isoTime },
      { write: (line) => this.append(line) },
    );
  }

  record(entry: Omit<ActionEntry, 'time'>): void {
    this.logger[entry.outcome === 'ok' ? 'info' : 'warn'](entry);
  }

  /** Opens the file for each line, so that the owner may move or delete it at any time. */
  private append(line: string): void {
    try {
      makePrivateFolder(dirname(this.path));
      if (!this.appendIfRoom(line)) {
        this.rotate();
        this.appendIfRoom(line);
      }
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.warn(`Calls are not being logged: ${messageOf(error)}`);
      this.failing = true;
    }
  }

  private appendIfRoom(line: string): boolean {
    const file = openSync(this.path, 'a+', 0o600);
    try {
      const { size } = fstatSync(file);
      if (size > 0 && size + Buffer.byteLength(line) > this.maxBytes) return false;
      fchmodSync(file, 0o600);
      const lastByte = Buffer.from('\n');
      if (size > 0) readSync(file, lastByte, 0, 1, size - 1);
      // A line that a crash cut short must not swallow this one.
      writeFileSync(file, lastByte.toString() === '\n' ? line : `\n${line}`);
      return true;
    } finally {
      closeSync(file);
    }
  }

  private rotate(): void {
    logFiles(this.path).reduce((older, newer) => {
      if (existsSync(newer)) renameSync(newer, older);
      return newer;
    });
  }
}
