/** `status`, `stop` and `token`. */
import { messageOf, SetupError } from '../common/errors.ts';
import { plural } from '../common/text.ts';
import type { OwnerStatus } from '../protocol/owner/command-line-api.ts';
import { type Paths, resolvePaths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets, rotateToken, tokenIfAny } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { isRunning } from '../system/process-table.ts';
import { poll } from '../system/waiting.ts';
import { askDaemon, NOT_RUNNING } from './daemon-client.ts';
import { allLooseSettings, describeLoose } from './loose-settings.ts';
import { print, printJson } from './terminal.ts';

const STOP_WAIT_MS = 20_000;

export async function status(options: { json?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const state = findDaemon(paths.daemonRecord) && (await askDaemon<OwnerStatus>(paths, 'status'));
  const { looseSettings, settingsProblem } = inspectSettings(paths, state);
  if (!state) process.exitCode = 1;
  if (options.json) {
    const listed = looseSettings.length > 0 ? looseSettings : undefined;
    return printJson({
      running: Boolean(state),
      ...state,

      looseSettings: listed,
      settingsProblem,
    });
  }
  if (state) printDaemon(state, paths);
  else print(NOT_RUNNING);
  for (const each of looseSettings) print(`setting  ${describeLoose(each)}`);
  if (settingsProblem) print(`problem  ${settingsProblem}`);
}

function inspectSettings(paths: Paths, daemon: OwnerStatus | undefined) {
  try {
    const source = new SettingsSource(paths);
    const settingsProblem = daemon ? daemon.settingsProblem : source.currentOrLast().problem;
    return { looseSettings: allLooseSettings(source, daemon), settingsProblem };
  } catch (error) {
    // A bad variable in this shell must not hide the daemon's state.
    return { looseSettings: daemon?.looseSettings ?? [], settingsProblem: daemon?.settingsProblem ?? messageOf(error) };
  }
}

function printDaemon(state: OwnerStatus, paths: Paths): void {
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
