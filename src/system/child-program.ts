import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import { LAUNCH_MARK } from '../protocol/window/messages.ts';
import { expandHome } from './home.ts';
import { descendantsOf, identify, isRunning, type ProcessIdentity, startedWith } from './process-table.ts';
import { poll } from './waiting.ts';

const EXIT_WAIT_MS = 1500;
const MAX_SWEEPS = 3;
/** Not a message bus that GTK has started for the owner's display, which their other programs may have joined. */
const BROWSER_PARTS = /^(bwrap|xdg-dbus-proxy|WebKit)/;
const KEPT_OUTPUT_CHARS = 2000;

/** The path of an executable, given by path or found on PATH. */
export function findProgram(name: string): string | undefined {
  const path = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/bin'].join(delimiter);
  return which.sync(name.includes('/') ? resolve(expandHome(name)) : name, { path, nothrow: true }) ?? undefined;
}

/** A program that the daemon started, with all that it starts in turn. */
export class ChildProgram {
  readonly process: ChildProcess;
  readonly exited: Promise<void>;
  hasExited = false;
  private output = '';
  private family: ProcessIdentity[];

  constructor(
    private readonly record: { noteProcessTree(child: object, family: ProcessIdentity[]): void } | undefined,
    program: string,
    args: string[],
    env: NodeJS.ProcessEnv,
    stdio: StdioOptions = ['ignore', 'pipe', 'pipe'],
  ) {
    // Ctrl-C reaches the whole process group, which launchd needs the child to stay in. The child must outlive it
    // until the session is deleted, or Safari stays paired.
    this.process = spawn('/bin/sh', ['-c', 'trap "" INT HUP; exec "$0" "$@"', program, ...args], { env, stdio });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on('data', (chunk) => {
        this.output = (this.output + chunk).slice(-KEPT_OUTPUT_CHARS);
      });
    }
    this.exited = new Promise<void>((resolve) => this.process.once('exit', resolve).once('error', resolve)).then(() => {
      this.hasExited = true;
    });
    this.family = this.itself();
    record?.noteProcessTree(this, this.family);
  }

  private itself(): ProcessIdentity[] {
    const { pid } = this.process;
    const identity = pid === undefined || this.hasExited ? undefined : identify(pid);
    return identity ? [identity] : [];
  }

  get lastWords(): string {
    return this.output.trim().split('\n').at(-1)?.slice(0, 300) || 'it printed nothing';
  }

  stopIfItPrints(pattern: RegExp): void {
    this.process.stderr?.on('data', () => pattern.test(this.output) && void this.stop());
  }

  /** Notes the descendants while they can still be traced to this child: an orphan can't. */
  noteProcessTree(): void {
    const known = [...this.itself(), ...this.family.filter(isRunning)];
    const all = [...known, ...descendantsOf(known.map((member) => member.pid))];
    this.family = [...new Map(all.map((member) => [member.pid, member])).values()];
    this.record?.noteProcessTree(this, this.family);
  }

  async stop(): Promise<void> {
    this.noteProcessTree();
    await endProcesses(this.family);
    for (const stream of this.process.stdio) stream?.destroy();
  }
}

export async function endProcesses(family: ProcessIdentity[], signals = ['SIGTERM', 'SIGKILL']): Promise<void> {
  for (const signal of signals) {
    for (const { pid } of family.filter(isRunning)) {
      try {
        process.kill(pid, signal);
      } catch {
        // It ended by itself just now.
      }
    }
    if (await poll(() => !family.some(isRunning), EXIT_WAIT_MS)) break;
  }
}

/** A browser that crashes leaves orphans that were never noted, and a sandbox may start another as it is ended. */
export async function endMarked(mark: string): Promise<void> {
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const marked = startedWith(`${LAUNCH_MARK}=${mark}`, BROWSER_PARTS);
    if (marked.length === 0) return;
    // The first process of a sandbox takes no other signal.
    await endProcesses(marked, ['SIGKILL']);
  }
}
