import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { SetupError } from '../common/errors.ts';
import { makePrivateFolder, type Paths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { PACKAGE_ROOT } from '../system/product.ts';
import { poll } from '../system/waiting.ts';

const START_WAIT_MS = 30_000;
const MAX_OUTPUT_BYTES = 1_000_000;

/** The running daemon's port. If none runs, starts one that outlives this process. */
export async function ensureDaemon(paths: Paths): Promise<number> {
  let hasExited: (() => boolean) | undefined;
  const findPort = () => {
    const daemon = findDaemon(paths.daemonRecord);
    if (daemon) return daemon.port;
    // Of two daemons that start together one exits, so an exit is a failure only if no other daemon runs.
    if (hasExited?.()) throw new SetupError(`The daemon did not start. ${lastLine(paths.daemonOutput)}`);
    hasExited ??= startDetached(paths);
    return undefined;
  };
  const port = await poll(findPort, START_WAIT_MS);
  if (port === undefined)
    throw new SetupError(`The daemon did not start in ${START_WAIT_MS / 1000} s; run "mcp-browser doctor".`);
  return port;
}

function startDetached({ daemonOutput, home }: Paths): () => boolean {
  makePrivateFolder(dirname(daemonOutput));
  const isLong = (statSync(daemonOutput, { throwIfNoEntry: false })?.size ?? 0) > MAX_OUTPUT_BYTES;
  const output = openSync(daemonOutput, isLong ? 'w' : 'a', 0o600);
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, 'bin/mcp-browser.js'), 'start', '--lazy'], {
    cwd: homedir(),
    env: { ...process.env, MCP_BROWSER_HOME: home },
    detached: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  child.on('error', () => {}).unref();
  return () => child.pid === undefined || child.exitCode !== null || child.signalCode !== null;
}

function lastLine(path: string): string {
  return readFileSync(path, 'utf8').trim().split('\n').at(-1) ?? '';
}
