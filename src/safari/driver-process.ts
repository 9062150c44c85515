import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { SetupError } from '../common/errors.ts';
import type { Paths } from '../store/paths.ts';
import type { Settings } from '../store/settings-schema.ts';
import { Child } from './child.ts';
import type { Engine, Surroundings } from './engines/engine.ts';
import { poll } from './waiting.ts';

const START_WAIT_MS = 15_000;
/** Another program may take the free port before the driver does. */
const START_ATTEMPTS = 3;

/** A WebDriver server: one that the daemon started and must stop, or one that runs elsewhere. */
export interface DriverServer extends Pick<Surroundings, 'capabilities' | 'abilities'> {
  url: URL;
  /** Settles when the driver or its display ends. */
  ended: Promise<void>;
  noteFamily(): void;
  stop(): Promise<void>;
}

export async function startDriver(engine: Engine, settings: Settings, paths: Paths): Promise<DriverServer> {
  if (settings.webdriver_url) {
    return { url: new URL(settings.webdriver_url), ended: new Promise(() => {}), noteFamily() {}, async stop() {} };
  }
  const problem = engine.prerequisites(settings).find((each) => each.problem)?.problem;
  const program = engine.driverPath(settings);
  if (problem || !program) throw new SetupError(problem);
  const surroundings = await engine.prepare(settings, paths);
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    const driver = new Child(program, engine.driverArgs(port), surroundings.env);
    if (surroundings.fatalOutput) driver.stopIfItPrints(surroundings.fatalOutput);
    await poll(async () => driver.hasExited || (await accepts(port)), START_WAIT_MS);
    const stop = () => driver.stop().finally(surroundings.close);
    if (!driver.hasExited && (await accepts(port))) {
      return {
        ...surroundings,
        url: new URL(`http://127.0.0.1:${port}`),
        ended: Promise.race([driver.exited, surroundings.failed ?? driver.exited]),
        noteFamily: () => driver.noteFamily(),
        stop,
      };
    }
    if (driver.hasExited && attempt < START_ATTEMPTS) continue;
    await stop();
    throw new SetupError(`${program} did not start (${driver.lastWords}). Run "mcp-browser doctor".`);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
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
