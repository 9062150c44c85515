/** Runs the built program as a user would, in a scratch home. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';
import { Agent } from './agent.ts';
import { ENGINE, SAFARI_STATE } from './engine.ts';
import { liveHomes } from './live-homes.ts';
import { isFull } from './matrix.ts';

export const BIN = fileURLToPath(new URL('../../bin/mcp-browser.js', import.meta.url));
export const SAFARIDRIVER = fileURLToPath(new URL('../stand-ins/safaridriver.js', import.meta.url));
const OUTSIDE_SETTINGS =
  /^(MCP_BROWSER_|XDG_|CLAUDE_CONFIG_DIR|CODEX_HOME|COPILOT_HOME|NODE_EXTRA_CA_CERTS|(WAYLAND_)?DISPLAY$)/;

/** A call that needs approval says so at once, and no dialog opens on a developer's Mac. */
const QUICK_TO_ASK = {
  MCP_BROWSER_APPROVAL_WAIT_MS: '0',
  MCP_BROWSER_NATIVE_PROMPT: String(process.platform === 'linux'),
};

/** A test's pages and programs live for seconds. Optimising their code, or painting them in threads, only takes the processor from other tests. */
const SHORT_LIVED_PAGES = {
  JSC_useDFGJIT: '0',
  LP_NUM_THREADS: '0',
  ...(!isFull && { STAND_IN_SHOT: 'display' }),
  MESA_SHADER_CACHE_DIR: fileURLToPath(new URL('../../node_modules/.cache/shaders', import.meta.url)),
};

/** For a test that looks at what the driver's own screenshot gives. */
export const DRIVERS_PICTURES = { STAND_IN_SHOT: '' };

const SHORT_LIVED_NODE = ['--no-opt', '--min-semi-space-size=8', '--initial-heap-size=128'];

type Env = Record<string, string | undefined>;

export class Program {
  stdout = '';
  stderr = '';
  readonly exited: Promise<number | null>;

  constructor(readonly child: ChildProcess) {
    child.stdout?.setEncoding('utf8').on('data', (text) => {
      this.stdout += text;
    });
    child.stderr?.setEncoding('utf8').on('data', (text) => {
      this.stderr += text;
    });
    this.exited = once(child, 'close').then(([code]) => code);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

export interface Daemon {
  program: Program;
  url: string;
  port: number;
  token: string;
  connect(name?: string, capabilities?: object): Promise<Agent>;
}

export class Home {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-browser-test-')));
  readonly state = join(this.root, 'state');
  readonly downloads = join(this.state, 'downloads');
  /** A command that each program is run through, and that ends by executing its arguments. */
  wrapper: string[] = [];
  readonly programs: Program[] = [];
  readonly agents: Agent[] = [];

  constructor() {
    liveHomes.add(this);
  }

  env(env: Env = {}): Env {
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTSIDE_SETTINGS.test(name)));
    // Safari finds its own preferences through HOME.
    const home = process.platform === 'darwin' ? {} : { HOME: this.root };
    const own = {
      MCP_BROWSER_HOME: this.state,
      MCP_BROWSER_ENGINE: ENGINE,
      ...(SAFARI_STATE && { MCP_BROWSER_DRIVER_PATH: SAFARIDRIVER, STAND_IN_STATE: SAFARI_STATE }),
    };
    return { ...inherited, ...SHORT_LIVED_PAGES, ...home, ...own, ...env };
  }

  spawn(args: string[], env: Env = {}): Program {
    const [command = '', ...rest] = [...this.wrapper, process.execPath, ...SHORT_LIVED_NODE, BIN, ...args];
    const program = new Program(spawn(command, rest, { env: this.env(env), detached: true }));
    this.programs.push(program);
    return program;
  }

  async run(args: string[], options: { env?: Env; input?: string } = {}) {
    const program = this.spawn(args, options.env);
    program.child.stdin?.end(options.input);
    const code = await program.exited;
    return { code, stdout: program.stdout, stderr: program.stderr };
  }

  async start(args: string[] = [], env: Env = {}): Promise<Daemon> {
    const program = this.spawn(['start', '--port', '0', ...args], { ...QUICK_TO_ASK, ...env });
    const findUrl = () => /listening on (\S+)/.exec(program.stdout)?.[1];
    await vi.waitUntil(() => findUrl() || program.child.exitCode !== null, { timeout: 30_000 });
    const url = findUrl();
    if (!url) throw new Error(`The daemon did not start: ${program.stderr}`);
    const token = this.secret('token');
    const connect = async (name = 'test', capabilities = {}) => {
      const agent = await Agent.connect(url, token, name, capabilities);
      this.agents.push(agent);
      return agent;
    };
    return { program, url, port: Number(new URL(url).port), token, connect };
  }

  secret(name: 'token' | 'owner-key'): string {
    return JSON.parse(readFileSync(join(this.state, 'secrets', `${name}.json`), 'utf8')).value;
  }

  /** What a command would get from the running daemon, without the cost of starting one. Undefined if none answers. */
  async askAsOwner(route: string, body = {}) {
    try {
      const { port } = JSON.parse(readFileSync(join(this.state, 'daemon.json'), 'utf8'));
      const headers = { authorization: `Bearer ${this.secret('owner-key')}`, 'content-type': 'application/json' };
      const response = await fetch(`http://127.0.0.1:${port}/owner/${route}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      return (await response.json()).result;
    } catch {
      return undefined;
    }
  }

  writeSettings(settings: object | string): void {
    mkdirSync(this.state, { recursive: true });
    const text = typeof settings === 'string' ? settings : JSON.stringify({ version: 1, ...settings });
    writeFileSync(join(this.state, 'settings.json'), text);
  }

  actionLog(): string {
    return readFileSync(join(this.state, 'logs', 'actions.log'), 'utf8');
  }

  async remove(): Promise<void> {
    liveHomes.delete(this);
    await Promise.all(this.agents.map((agent) => agent.client.close()));
    await Promise.all(this.programs.map((program) => program.stop()));
    rmSync(this.root, { recursive: true, force: true });
  }
}
