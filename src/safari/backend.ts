/** Making Safari the active app for a moment, which only `safari_focus` allows. */
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../system/child-program.ts';
import { WebDriverBackend } from '../webdriver/backend.ts';
import type { DriverServer } from '../webdriver/driver-server.ts';
import type { Session } from '../webdriver/session.ts';

const SCRIPT_WAIT_MS = 5000;
/** Activates the app with this process id, and prints that of the one it replaces. AppKit asks no permission for it. */
const ACTIVATE = `function run([pid]) {
  ObjC.import('AppKit');
  const earlier = $.NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier;
  $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(pid)).activateWithOptions(2);
  return earlier;
}`;

/** The processes of an app. The owner's own Safari may run beside the one under automation. */
export function processesOfApp(app: string): { pid: string; isAutomated: boolean }[] {
  const options = { encoding: 'utf8', timeout: 5000 } as const;
  const { stdout } = spawnSync(findProgram('ps') ?? '/bin/ps', ['-A', '-ww', '-o', 'pid=,command='], options);
  return (stdout ?? '')
    .split('\n')
    .filter((line) => line.includes(`/${app}.app/Contents/MacOS/${app}`))
    .map((line) => ({ pid: String(Number.parseInt(line, 10)), isAutomated: line.includes('--automation') }));
}

async function activate(pid: string): Promise<string | undefined> {
  const args = ['-l', 'JavaScript', '-e', ACTIVATE, pid];
  const running = promisify(execFile)(findProgram('osascript') ?? 'osascript', args, { timeout: SCRIPT_WAIT_MS });
  return (await running.catch(() => undefined))?.stdout.trim();
}

export class SafariBackend extends WebDriverBackend {
  constructor(
    session: Session,
    server: DriverServer,
    private readonly app: string,
  ) {
    super(session, server);
  }

  async bringForward(): Promise<(() => Promise<unknown>) | undefined> {
    const processes = processesOfApp(this.app);
    const safari = processes.find(({ isAutomated }) => isAutomated) ?? processes[0];
    const earlier = safari && (await activate(safari.pid));
    return earlier ? () => activate(earlier) : undefined;
  }
}
