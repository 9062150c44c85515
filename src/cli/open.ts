import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { UsageError } from '../common/errors.ts';
import type { DaemonStatus } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { findProgram } from '../system/child-program.ts';
import { askDaemon, askForResult } from './daemon-client.ts';
import { complain, print } from './terminal.ts';

const OTHER_BROWSERS = [
  'Google Chrome',
  'Firefox',
  'Microsoft Edge',
  'Brave Browser',
  'Arc',
  'Chromium',
  'Vivaldi',
  'Orion',
];

export async function open(options: { print?: boolean; window?: boolean }): Promise<void> {
  if (options.print && options.window) throw new UsageError('Give either --print or --window.');
  const paths = resolvePaths();
  if (options.window) return void (await askForResult(paths, 'showWindow'));
  const link = await askForResult<string>(paths, 'makeLink');
  if (options.print) return print(link);
  const { engine } = (await askDaemon<DaemonStatus>(paths, 'status')).browser;
  const [program, ...args] = (process.platform === 'darwin' ? openerOnMac(engine) : openerOnLinux()) ?? [];
  if (!program) {
    const reason =
      process.platform === 'darwin'
        ? 'An open Safari can block automation, so use another browser'
        : 'No desktop was found';
    complain(`${reason}. This link works once, for two minutes:`);
    return print(link);
  }
  spawn(program, [...args, link], { detached: true, stdio: 'ignore' }).unref();
  print('The dashboard is opening in your browser. If it does not, use --print.');
}

/** @public Tested on Linux, with a stand-in for the Applications folder. */
export function openerOnMac(
  engine: string,
  folders = ['/Applications', `${homedir()}/Applications`],
): string[] | undefined {
  if (engine !== 'safari') return ['/usr/bin/open'];
  const other = OTHER_BROWSERS.flatMap((name) => folders.map((folder) => `${folder}/${name}.app`)).find(existsSync);
  return other ? ['/usr/bin/open', '-a', other] : undefined;
}

function openerOnLinux(): string[] | undefined {
  const opener = (process.env.DISPLAY || process.env.WAYLAND_DISPLAY) && findProgram('xdg-open');
  return opener ? [opener] : undefined;
}
