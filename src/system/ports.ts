/** Who listens on a port, as far as Linux's `/proc` tells. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { descendantsOf } from './process-table.ts';

const LISTENING = '0A';

/** Whether the listener is known to be neither this process nor one that it started. */
export function isStrangersPort(port: number, pid: number): boolean {
  const listeners = listenersOn(port);
  const holdsOne = (holder: number) => openFilesOf(holder).some((file) => listeners.includes(file));
  return listeners.length > 0 && !holdsOne(pid) && !descendantsOf([pid]).some((child) => holdsOne(child.pid));
}

function listenersOn(port: number): string[] {
  const rows = orElse('', () => readFileSync('/proc/net/tcp', 'utf8')).split('\n');
  return rows.flatMap((row) => {
    const [, address = '', , state, , , , , , inode] = row.trim().split(/\s+/);
    return state === LISTENING && Number.parseInt(address.slice(-4), 16) === port ? `socket:[${inode}]` : [];
  });
}

function openFilesOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  return orElse([], () => readdirSync(folder)).map((name) => orElse('', () => readlinkSync(`${folder}/${name}`)));
}

/** There is no `/proc` on a Mac, and processes and their files come and go. */
function orElse<Value>(fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}
