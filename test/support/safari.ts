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

  private events(): { command?: string; violation?: string; pointer?: State }[] {
    const lines = readFileSync(join(this.folder, 'events.jsonl'), 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }
}
