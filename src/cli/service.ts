import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SetupError, UsageError } from '../common/errors.ts';
import { launchd } from '../service/launchd.ts';
import type { ServiceManager } from '../service/manager.ts';
import { systemd } from '../service/systemd.ts';
import { readText } from '../store/disk/files.ts';
import { makePrivateFolder, type Paths, resolvePaths } from '../store/disk/paths.ts';
import { replaceFile } from '../store/disk/replace-file.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { resolveLauncher } from '../store/records/launcher.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { complain, print, printJson } from './terminal.ts';

const MANAGERS = new Map<string, ServiceManager>(Object.entries({ launchd, systemd }));

interface Options {
  manager?: string;
  print?: boolean;
  json?: boolean;
}

function managerFor({ manager = process.platform === 'darwin' ? 'launchd' : 'systemd' }: Options): ServiceManager {
  const found = MANAGERS.get(manager);
  if (!found) throw new UsageError(`--manager must be launchd or systemd, not "${manager}".`);
  return found;
}

function render(manager: ServiceManager, paths: Paths): string {
  const { node, script, env } = resolveLauncher(paths);
  return manager.render({ command: [node, script, 'start', '--lazy'], env, output: paths.daemonOutput });
}

export async function install(options: Options): Promise<void> {
  const manager = managerFor(options);
  const paths = resolvePaths();
  // A printed file is meant to be used too.
  resolveLauncher(paths).makeDurable();
  for (const folder of paths.stateFolders) makePrivateFolder(folder);
  if (options.print) return print(render(manager, paths).trimEnd());

  // A broken settings file would otherwise show only as a service that fails at every login.
  const source = new SettingsSource(paths);
  source.current();
  const isOtherDaemonRunning = !manager.isLoaded() && findDaemon(paths.daemonRecord);
  mkdirSync(dirname(manager.file()), { recursive: true });
  replaceFile(manager.file(), render(manager, paths), 0o644);
  print(`Wrote ${manager.file()}`);
  await manager.load();
  print('mcp-browser now starts at login, and opens the browser at the first call.');
  if (isOtherDaemonRunning) complain('A daemon is running already. The service takes over after "mcp-browser stop".');
  const variables = Object.keys(source.overrides);
  if (variables.length > 0)
    complain(`The service does not see your variables for ${variables.join(', ')}; use "mcp-browser config set".`);
}

export async function uninstall(options: Options): Promise<void> {
  const manager = managerFor(options);
  if (!existsSync(manager.file())) return print('The service is not installed.');
  const failure = await manager.unload().catch(messageOf);
  rmSync(manager.file());
  print(`Removed ${manager.file()}`);
  if (failure) throw new SetupError(`It won't start again, but may still be running: ${failure}`);
  manager.forget?.();
}

export function status(options: Options): void {
  const manager = managerFor(options);
  const paths = resolvePaths();
  const file = manager.file();
  const text = readText(file);
  const installed = text !== undefined;
  const state = {
    installed,
    file,
    upToDate: text === render(manager, paths),
    loaded: installed && manager.isLoaded(),
    running: findDaemon(paths.daemonRecord) !== undefined,
  };
  if (!state.loaded) process.exitCode = 1;
  if (options.json) printJson(state);
  else if (!installed) print('The service is not installed; run "mcp-browser service install".');
  else {
    print(
      `The service is installed (${file}) and ${state.loaded ? 'loaded' : 'not loaded'}. The daemon is ${state.running ? 'running' : 'not running'}.`,
    );
    if (!state.upToDate) print('Its file is out of date or was edited; "mcp-browser service install" writes it again.');
  }
}
