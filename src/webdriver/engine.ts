import { SetupError } from '../common/errors.ts';
import type { Abilities } from '../engine/backend.ts';
import type { Engine } from '../engine/engine.ts';
import type { Paths } from '../store/paths.ts';
import type { Settings } from '../store/settings-schema.ts';
import { settlesWithin } from '../system/waiting.ts';
import { startDriver } from './driver-process.ts';
import { Session } from './session.ts';
import { createSession, driverMessage, loadWebdriverio, OWN_WAITING } from './webdriverio-client.ts';

/** Longer than the 30 s after which safaridriver gives its own reason. */
const SESSION_WAIT_MS = 40_000;
const DELETE_WAIT_MS = 2000;

/** A running browser. The driver lives exactly as long as the session, since an idle one accepts anyone's. */
export interface Launch {
  session: Session;
  abilities: Abilities;
  version: string;
  ended: Promise<void>;
  noteProcesses(): void;
  stop(): Promise<void>;
}

export async function launch(engine: Engine, settings: Settings, paths: Paths, signal: AbortSignal): Promise<Launch> {
  const connect = settings.webdriver_url ? undefined : engine.connect;
  const starting = startDriver(engine, settings, paths);
  const [server] = await Promise.all([starting, connect ? undefined : loadWebdriverio()]);
  const browserName = settings.webdriver_url ? engine.nameOnGrid : engine.browserName;
  // Safari refuses some capabilities even as `false`, so what isn't wanted is left out.
  const creating = (connect ?? createSession)(server.url, {
    ...OWN_WAITING,
    ...server.capabilities,
    ...(browserName && { browserName }),
    ...(settings.accept_insecure_certs && { acceptInsecureCerts: true }),
  });
  try {
    // The driver goes on waiting for a browser that has ended.
    const opening = Promise.race([creating, server.ended]);
    if (!(await settlesWithin(opening, SESSION_WAIT_MS, signal))) throw new Error('timed out while connecting');
    const driver = await opening;
    if (!driver) throw new Error('it ended as it opened');
    const session = new Session(driver, engine.traits, settings.command_timeout_ms);
    void server.ended.then(() => session.noteEnd());
    server.noteSession(session.driver.sessionId);
    const abilities = server.abilities?.(session) ?? {};
    session.dialogs = abilities.dialogs;
    server.noteFamily();
    return {
      session,
      abilities,
      version: session.driver.capabilities.browserVersion ?? 'unknown',
      ended: server.ended,
      noteProcesses: server.noteFamily,
      async stop() {
        server.noteFamily();
        await session.delete(DELETE_WAIT_MS).finally(server.stop);
      },
    };
  } catch (error) {
    // A session that is created after all must not be left paired.
    await settlesWithin(
      Promise.race([creating.then((driver) => driver.deleteSession()), server.ended]),
      DELETE_WAIT_MS * 2,
    );
    await server.stop();
    const message = driverMessage(error);
    const fix = settings.webdriver_url
      ? `Check that a driver for ${browserName} runs at ${server.url.origin}${server.url.pathname} (--webdriver-url).`
      : 'Run "mcp-browser doctor".';
    throw new SetupError(engine.explain(message) ?? `The driver opened no session (${message}). ${fix}`);
  }
}
