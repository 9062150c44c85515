/** The Safari engine against the stand-in for safaridriver, whose first lines explain its variables. Linux only. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, SAFARIDRIVER } from './daemon.ts';

type State = 'front' | 'behind' | 'hidden';

interface Behaviour {
  engine?: 'safari' | 'safari-preview';
  error?: 'automation-off' | 'paired' | 'timeout';
  input?: 'dropped';
  state?: State;
}

export class SafariStandIn {
  readonly args: string[];
  readonly env: Record<string, string | undefined>;
  private readonly folder: string;

  constructor(
    private readonly home: Home,
    { engine = 'safari', error, input, state }: Behaviour = {},
  ) {
    this.folder = join(home.root, 'stand-in');
    mkdirSync(this.folder, { recursive: true });
    this.args = ['--engine', engine, '--driver-path', SAFARIDRIVER];
    this.env = {
      STAND_IN_FOLDER: this.folder,
      STAND_IN_BROWSER: engine === 'safari' ? 'safari' : 'Safari Technology Preview',
      STAND_IN_ERROR: error,
      STAND_IN_INPUT: input,
      STAND_IN_STATE: state,
    };
  }

  /** A daemon that drives the stand-in, and a client of it. */
  async start(args: string[] = [], env: Record<string, string> = {}) {
    const daemon = await this.home.start([...this.args, ...args], { ...this.env, ...env });
    return { daemon, agent: await daemon.connect() };
  }

  /** Stands in for the programs that tell and change which app is in front. Gives the variables that make the daemon use them. */
  withApps({ refusesRequests = false } = {}): Record<string, string> {
    const program = (name, script) =>
      writeFileSync(join(this.folder, name), `#!/bin/sh\ncd '${this.folder}'\n${script}\n`, { mode: 0o755 });
    const app = '/Applications/Safari.app/Contents/MacOS/Safari';
    const toEditor = 'printf editor >front; printf behind >state';
    writeFileSync(join(this.folder, 'front'), 'editor');
    program('ps', `echo ' 41 ${app}'; echo ' 42 ${app} --automation'`);
    program('open', `[ "$2" = /Applications/Editor.app ] && { ${toEditor}; }`);
    program(
      'osascript',
      `case $5 in
42) printf safari >front; printf front >state;;
7) ${refusesRequests ? '' : toEditor};;
*) [ "$(cat front)" = safari ] && echo 42 /Applications/Safari.app || echo 7 /Applications/Editor.app;;
esac`,
    );
    return { PATH: `${this.folder}:${process.env.PATH}` };
  }

  get frontApp(): string {
    return readFileSync(join(this.folder, 'front'), 'utf8');
  }

  /** Takes effect with the next command. */
  setState(state: State): void {
    writeFileSync(join(this.folder, 'state'), state);
  }

  /** The state that Safari was in at each command with pointer actions. */
  pointerActions(): State[] {
    return this.events().flatMap(({ pointer }) => pointer ?? []);
  }

  /** Such as `POST /actions`, without the session's part of the path. */
  commands(): string[] {
    return this.events().flatMap(({ command }) => command ?? []);
  }

  /** As `commands`, with the page script's method in place of the command that calls it. */
  steps(): string[] {
    return this.events().flatMap(({ command, asks }) => asks ?? command ?? []);
  }

  violations(): string[] {
    return this.events().flatMap(({ violation }) => violation ?? []);
  }

  /** Whether a session was created and not deleted. */
  get isPaired(): boolean {
    return existsSync(join(this.folder, 'paired'));
  }

  /** Ends the session error, as the owner does by following its advice. */
  fix(): void {
    writeFileSync(join(this.folder, 'fixed'), '');
  }

  private events(): { command?: string; asks?: string; violation?: string; pointer?: State }[] {
    const lines = readFileSync(join(this.folder, 'events.jsonl'), 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }
}
