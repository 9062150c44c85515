import { withLogin } from '../common/address.ts';
import { SetupError } from '../common/errors.ts';
import { LAUNCH_MARK } from '../protocol/window/messages.ts';
import type { BrowserRecord } from '../store/records/browser-record.ts';
import { ChildProgram, endMarked } from '../system/child-program.ts';
import { acceptsConnections, freePort, isStrangersPort } from '../system/ports.ts';
import { identify } from '../system/process-table.ts';
import { poll, settlesWithin } from '../system/waiting.ts';

const START_WAIT_MS = 15_000;
/** Another program may take the free port before the driver does. */
const START_ATTEMPTS = 3;
const LOST_PORT_WAIT_MS = 5000;

/** A WebDriver server: one that the daemon started and must stop, or one that runs elsewhere. */
export interface DriverServer {
  url: URL;
  isRemote: boolean;
  /** Settles when the driver or its display ends. */
  ended: Promise<void>;
  /** These two write down what the next start must clear up, should the daemon be killed. */
  noteProcessTree(): void;
  noteSession(id: string): void;
  stop(): Promise<void>;
}

/** What a driver that the daemon starts itself runs in. */
export interface ProcessEnvironment {
  env: NodeJS.ProcessEnv;
  /** Settles if something that the browser depends on ends. */
  failed?: Promise<void>;
  /** A browser for the driver to attach to. Left to start one itself, a driver runs any program that a new session names. */
  browser?: { program: string; args: string[]; fix: string };
  /** What the browser prints as it gives up, where the driver would go on waiting for it. */
  fatalOutput?: RegExp;
  close(): Promise<void>;
}

export function remoteServer(url: URL, record: BrowserRecord): DriverServer {
  return {
    url,
    isRemote: true,
    ended: new Promise(() => {}),
    noteProcessTree() {},
    noteSession: (id) => record.noteSession({ url: withLogin(url, undefined).href, id }),
    stop: async () => record.remove(),
  };
}

export async function startServer(
  program: string,
  argsFor: (port: number) => string[],
  environment: ProcessEnvironment,
  record: BrowserRecord,
): Promise<DriverServer> {
  const env = { ...environment.env, [LAUNCH_MARK]: record.mark };
  const programs: ChildProgram[] = [];
  const run = (path: string, args: string[], more = {}) => {
    const child = new ChildProgram(record, path, args, { ...env, ...more });
    if (environment.fatalOutput) child.stopIfItPrints(environment.fatalOutput);
    programs.push(child);
    return child;
  };
  const stop = () =>
    Promise.all(programs.map((child) => child.stop()))
      .then(() => endMarked(record.mark))
      .finally(environment.close)
      .finally(() => record.remove());

  try {
    const { browser: own } = environment;
    const browser =
      own &&
      (await untilListening("The browser's window", own.fix, (port) =>
        run(own.program, own.args, { WEBKIT_INSPECTOR_SERVER: `127.0.0.1:${port}` }),
      ));
    const target = browser ? [`--target=127.0.0.1:${browser.port}`] : [];
    const { child: driver, port } = await untilListening(program, 'Run "mcp-browser doctor".', (port) =>
      run(program, [...argsFor(port), ...target]),
    );
    const url = new URL(`http://127.0.0.1:${port}`);
    const identity = identify(Number(driver.process.pid));
    return {
      url,
      isRemote: false,
      ended: Promise.race([driver.exited, environment.failed ?? driver.exited, browser?.child.exited ?? driver.exited]),
      noteProcessTree() {
        for (const child of programs) child.noteProcessTree();
      },
      noteSession: (id) => record.noteSession({ url: url.href, id, driver: identity }),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function untilListening(
  name: string,
  fix: string,
  start: (port: number) => ChildProgram,
): Promise<{ child: ChildProgram; port: number }> {
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    const child = start(port);
    await poll(async () => child.hasExited || (await acceptsConnections(port)), START_WAIT_MS);
    // A driver that lost its port ends, and must not be mistaken for the program there. A wrapper around one lives on.
    if (isStrangersPort(port, Number(child.process.pid))) await settlesWithin(child.exited, LOST_PORT_WAIT_MS);
    if (!child.hasExited && (await acceptsConnections(port))) return { child, port };
    if (!child.hasExited || attempt === START_ATTEMPTS)
      throw new SetupError(`${name} did not start (${child.lastWords}). ${fix}`);
  }
}
