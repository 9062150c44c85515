/** Which app is in front on a Mac. AppKit asks no permission for any of this. */

import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../system/child-program.ts';
import { poll } from '../system/waiting.ts';

const PROGRAM_WAIT_MS = 5000;
const ACTIVATION_WAIT_MS = 500;

const FRONT = `function run() {
  ObjC.import('AppKit');
  const app = $.NSWorkspace.sharedWorkspace.frontmostApplication;
  return app.processIdentifier + ' ' + app.bundleURL.path.js;
}`;
const ACTIVATE = `function run([pid]) {
  ObjC.import('AppKit');
  $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(pid)).activateWithOptions(2);
}`;

export interface App {
  pid: string;
  path: string;
}

/** The processes of an app. The owner's own Safari may run beside the one under automation. */
export function processesOfApp(app: string): { pid: string; isAutomated: boolean }[] {
  const options = { encoding: 'utf8', timeout: PROGRAM_WAIT_MS } as const;
  const { stdout } = spawnSync(findProgram('ps') ?? '/bin/ps', ['-A', '-ww', '-o', 'pid=,command='], options);
  return (stdout ?? '')
    .split('\n')
    .filter((line) => line.includes(`/${app}.app/Contents/MacOS/${app}`))
    .map((line) => ({ pid: String(Number.parseInt(line, 10)), isAutomated: line.includes('--automation') }));
}

export async function frontApp(): Promise<App | undefined> {
  const [, pid, path = ''] = /^(\d+) ?(.*)/.exec(await run('osascript', '-l', 'JavaScript', '-e', FRONT)) ?? [];
  return pid ? { pid, path } : undefined;
}

/** Since macOS 14 this is only a request. */
export async function askToActivate(pid: string): Promise<void> {
  await run('osascript', '-l', 'JavaScript', '-e', ACTIVATE, pid);
}

/** Says whether the app is in front again. The system grants `open` what it may refuse a background process. */
export async function returnTo({ pid, path }: App): Promise<boolean> {
  const isInFront = async () => Boolean(await poll(async () => (await frontApp())?.pid === pid, ACTIVATION_WAIT_MS));
  await askToActivate(pid);
  if (await isInFront()) return true;
  if (!path.endsWith('.app')) return false;
  await run('open', '-a', path);
  return isInFront();
}

async function run(name: string, ...args: string[]): Promise<string> {
  const program = findProgram(name);
  const running = program ? promisify(execFile)(program, args, { timeout: PROGRAM_WAIT_MS }) : undefined;
  return (await running?.catch(() => undefined))?.stdout.trim() ?? '';
}
