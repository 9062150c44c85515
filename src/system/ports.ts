/** Ports on this machine: which are free, and who listens on one. */
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { descendantsOf } from './process-table.ts';

const LISTENING = '0A';

/** Gives any free port for 0, and fails if another that is wanted is taken. */
export async function freePort(wanted = 0): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function acceptsConnections(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Whether `/proc` shows a listener that is neither this process nor one that it started. */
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
