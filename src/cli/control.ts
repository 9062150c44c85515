/** `status`, `stop` and `token`. */
import { SetupError } from '../common/errors.ts';
import type { DaemonStatus } from '../common/owner-api.ts';
import { plural } from '../common/text.ts';
import { poll } from '../safari/waiting.ts';
import { findDaemon } from '../store/daemon-record.ts';
import { resolvePaths } from '../store/paths.ts';
import { isRunning } from '../store/process-table.ts';
import { ensureKey, openSecrets, rotateToken, tokenIfAny } from '../store/secrets.ts';
import { askDaemon, NOT_RUNNING } from './daemon-client.ts';
import { print, printJson } from './terminal.ts';

const STOP_WAIT_MS = 20_000;

export async function status(options: { json?: boolean }): Promise<void> {
  const paths = resolvePaths();
  if (!findDaemon(paths.daemonRecord)) {
    if (options.json) printJson({ running: false });
    else print(NOT_RUNNING);
    process.exitCode = 1;
    return;
  }
  const state = await askDaemon<DaemonStatus>(paths, 'status');
  if (options.json) return printJson({ running: true, ...state });
  const { engine, version, problem, tabs } = state.browser;
  print(`daemon   running at ${state.url} (pid ${state.pid}, version ${state.version}, since ${state.startedAt})`);
  print(`browser  ${version ? `${engine} ${version}` : engine}, ${state.browser.state}, ${plural(tabs, 'tab')}`);
  if (problem) print(`         ${problem}`);
  print(`clients  ${state.clients}`);
  print(`log      ${paths.actionLog}`);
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
