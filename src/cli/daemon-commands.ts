/** `status`, `stop` and `token`. */

import { SetupError } from '../common/errors.ts';
import { statusOutput } from '../daemon/status-output.ts';
import type { OwnerStatus } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets, rotateToken, tokenIfAny } from '../store/secrets/secrets.ts';
import { isRunning } from '../system/process-table.ts';
import { poll } from '../system/waiting.ts';
import { askDaemon } from './daemon-client.ts';
import { emit } from './emit.ts';
import { print } from './terminal.ts';

const STOP_WAIT_MS = 20_000;

export async function status(options: { json?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const state = findDaemon(paths.daemonRecord) && (await askDaemon<OwnerStatus>(paths, 'status'));
  emit(statusOutput(paths, state, Boolean(options.json), process.env));
}

export async function stop(): Promise<void> {
  const paths = resolvePaths();
  const daemon = findDaemon(paths.daemonRecord);
  if (!daemon) return print('The daemon is not running.');
  await askDaemon(paths, 'stop').catch(() => isRunning(daemon) && process.kill(daemon.pid, 'SIGTERM'));
  if (!(await poll(() => !isRunning(daemon), STOP_WAIT_MS))) {
    throw new SetupError(
      `The daemon has not stopped after ${STOP_WAIT_MS / 1000} s; end it with: kill -9 ${daemon.pid}`,
    );
  }
  print('The daemon has stopped.');
}

export async function token(options: { rotate?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const secrets = openSecrets(paths);
  if (!options.rotate) return print(ensureKey(secrets, 'token'));
  const old = tokenIfAny(secrets);
  const fresh = rotateToken(secrets);
  if (findDaemon(paths.daemonRecord)) await askDaemon(paths, 'reloadToken');
  print(fresh);
  if (!(await import('./register.ts')).refreshClients(paths, old)) process.exitCode = 1;
}
