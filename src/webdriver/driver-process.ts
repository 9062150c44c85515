import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { withLogin } from '../common/address.ts';
import { SetupError } from '../common/errors.ts';
import type { DriverEnvironment, Engine } from '../engine/engine.ts';
import { LAUNCH_MARK } from '../protocol/window/messages.ts';
import { BrowserRecord } from '../store/browser-record.ts';
import type { Paths } from '../store/paths.ts';
import type { Settings } from '../store/settings-schema.ts';
import { ChildProgram, endMarked } from '../system/child-program.ts';
import { isStrangersPort } from '../system/ports.ts';
import { identify } from '../system/process-table.ts';
import { poll, settlesWithin } from '../system/waiting.ts';

const START_WAIT_MS = 15_000;
/** Another program may take the free port before the driver does. */
const START_ATTEMPTS = 3;
const LOST_PORT_WAIT_MS = 5000;

/** A WebDriver server: one that the daemon started and must stop, or one that runs elsewhere. */
export interface DriverServer extends Pick<DriverEnvironment, 'capabilities' | 'abilities'> {
  url: URL;
  /** Settles when the driver or its display ends. */
  ended: Promise<void>;
  noteFamily(): void;
  noteSession(id: string): void;
  stop(): Promise<void>;
}

export async function startDriver(engine: Engine, settings: Settings, paths: Paths): Promise<DriverServer> {
  const record = new BrowserRecord(paths.browserRecord);
  if (settings.webdriver_url) {
    const url = new URL(settings.webdriver_url);
    return {
      url,
      ended: new Promise(() => {}),
      noteFamily() {},
      noteSession: (id) => record.noteSession({ url: withLogin(url, undefined).href, id }),
      stop: async () => record.remove(),
    };
  }
  const problem = engine.prerequisites(settings).find((each) => each.problem)?.problem;
  const program = engine.driverPath(settings);
  if (problem || !program) throw new SetupError(problem);
  const surroundings = await engine.prepare(settings, paths, record);
  const env = { ...surroundings.env, [LAUNCH_MARK]: record.mark };
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    const driver = new ChildProgram(record, program, engine.driverArgs(port), env);
    if (surroundings.fatalOutput) driver.stopIfItPrints(surroundings.fatalOutput);
    await poll(async () => driver.hasExited || (await accepts(port)), START_WAIT_MS);
    // A driver that lost its port ends, and must not be mistaken for the program there. A wrapper around one lives on.
    if (isStrangersPort(port, Number(driver.process.pid))) await settlesWithin(driver.exited, LOST_PORT_WAIT_MS);
    const stop = () =>
      driver
        .stop()
        .finally(() => endMarked(record.mark))
        .finally(surroundings.close)
        .finally(() => record.remove());
    if (!driver.hasExited && (await accepts(port))) {
      const url = new URL(`http://127.0.0.1:${port}`);
      const identity = identify(Number(driver.process.pid));
      return {
        ...surroundings,
        url,
        ended: Promise.race([driver.exited, surroundings.failed ?? driver.exited]),
        noteFamily: () => driver.noteFamily(),
        noteSession: (id) => record.noteSession({ url: url.href, id, driver: identity }),
        stop,
      };
    }
    if (driver.hasExited && attempt < START_ATTEMPTS) continue;
    await stop();
    throw new SetupError(`${program} did not start (${driver.lastWords}). Run "mcp-browser doctor".`);
  }
}

/** Gives any free port for 0, and fails if another that is wanted is taken. */
export async function freePort(wanted = 0): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
