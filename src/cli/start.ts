import { messageOf } from '../common/errors.ts';
import { startDaemon } from '../daemon/daemon.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { openSecrets, tokenIfAny } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { type Options, toFlags } from './flags.ts';
import { complain, print } from './terminal.ts';
import { terminalPrompt } from './terminal-prompt.ts';

export async function start(options: Options): Promise<void> {
  const paths = resolvePaths();
  const source = new SettingsSource(paths, toFlags(options));
  const { lazy, rotate_token } = source.current();
  let requestStop = () => {};
  const stopRequested = new Promise<void>((resolve) => {
    requestStop = resolve;
  });
  // Every signal is caught, not just the first: npm passes Ctrl-C on, so it often comes twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, requestStop);
  process.on('unhandledRejection', (error) => complain(`Internal error: ${messageOf(error)}`));
  process.on('uncaughtException', (error) => {
    complain(`Internal error, so the daemon stops: ${error.stack}`);
    process.exitCode = 1;
    requestStop();
  });

  const oldToken = rotate_token ? tokenIfAny(openSecrets(paths)) : undefined;
  const daemon = await startDaemon({
    paths,
    source,
    warn: complain,
    onStopRequest: requestStop,
    terminalPrompt: process.stdin.isTTY && process.stdout.isTTY ? terminalPrompt : undefined,
  });
  if (rotate_token) {
    await import('./register.ts')
      .then(({ refreshClients }) => refreshClients(paths, oldToken))
      .catch((error) => complain(messageOf(error)));
  }
  print(`mcp-browser is listening on ${daemon.url}`);
  print('Clients send the bearer token that "mcp-browser token" prints. Ctrl-C stops the daemon.');
  const { profile, fallback } = daemon;
  const engine = profile.engine.name;
  for (const warning of [fallback, source.file.loss]) if (warning) complain(warning);
  let isStopping = false;
  if (lazy) print(`The browser (${engine}) opens at the first call.`);
  else {
    profile.open().then(
      ({ version }) => print(`The browser is open (${engine} ${version}).`),
      (error) => isStopping || complain(`${messageOf(error)} The daemon stays up, and tries again at the next call.`),
    );
  }
  await stopRequested;
  isStopping = true;
  await daemon.stop().catch((error) => complain(messageOf(error)));
  // Commands that were abandoned still hold sockets.
  process.exit();
}
