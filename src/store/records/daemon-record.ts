import { rmSync, statSync } from 'node:fs';
import { SetupError } from '../../common/errors.ts';
import { identify, isRunning, type ProcessIdentity } from '../../system/process-table.ts';
import { createPrivateFile, readJsonObject, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;
const TAKEOVER_EXPIRY_MS = 10_000;

/** Tells commands where the daemon listens, and keeps a second daemon away from the same state. */
export interface DaemonRecord extends ProcessIdentity {
  /** Absent until the daemon listens. */
  port?: number;
}

export function findDaemon(path: string): DaemonRecord | undefined {
  const { pid, started, port } = readJsonObject(path) ?? {};
  if (typeof pid !== 'number' || typeof started !== 'string' || !isRunning({ pid, started })) return undefined;
  return typeof port === 'number' ? { pid, started, port } : { pid, started };
}

export function claimDaemonRecord(path: string) {
  const encode = (port?: number) => `${JSON.stringify({ version: FORMAT_VERSION, ...identify(process.pid), port })}\n`;
  if (!createPrivateFile(path, encode()) && !takeOver(path, encode())) {
    const other = findDaemon(path);
    const where = other ? ` (pid ${other.pid}${other.port ? `, port ${other.port}` : ''})` : '';
    throw new SetupError(`mcp-browser is already running${where}; use it, or end it with "mcp-browser stop".`);
  }
  return {
    publishPort: (port: number) => writePrivateFile(path, encode(port)),
    release: () => rmSync(path, { force: true }),
  };
}

// Not proper-lockfile: its signal handlers would end the daemon when a write meets a file size limit.
/** Replaces the record of a dead daemon. The marker file lets only one of several starts do so. */
function takeOver(path: string, record: string): boolean {
  const marker = `${path}.takeover`;
  const markedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (markedAt !== undefined && Date.now() - markedAt > TAKEOVER_EXPIRY_MS) rmSync(marker, { force: true });
  if (!createPrivateFile(marker, '')) return false;
  try {
    if (findDaemon(path)) return false;
    writePrivateFile(path, record);
    return true;
  } finally {
    rmSync(marker, { force: true });
  }
}
