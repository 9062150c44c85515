import { messageOf, SetupError } from '../common/errors.ts';
import type { Backend } from '../engine/backend.ts';
import type { Engine } from '../engine/engine.ts';
import type { Paths } from '../store/disk/paths.ts';
import { BrowserRecord } from '../store/records/browser-record.ts';
import { maskCapabilitiesIn } from '../store/settings/capabilities.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { settlesWithin } from '../system/waiting.ts';
import { WebDriverBackend } from './backend.ts';
import { driverMessage } from './driver.ts';
import { type DriverServer, remoteServer, startServer } from './driver-server.ts';
import { createSession } from './http-client.ts';
import type { DriverEnvironment, DriverRecipe } from './recipe.ts';
import { Session } from './session.ts';

/** Longer than the 30 s after which safaridriver gives its own reason. */
const SESSION_WAIT_MS = 40_000;
const LATE_SESSION_WAIT_MS = 4000;
const GRID_IS_FULL = /within grid_wait_ms|session request timed out|maximum number of (active )?sessions/i;
/** The daemon does its own waiting, so that a slow page never holds the driver. */
const OWN_WAITING = { pageLoadStrategy: 'none', unhandledPromptBehavior: 'ignore' } as const;

export function webDriverEngine(recipe: DriverRecipe): Engine {
  return { ...recipe, launch: (...given) => launch(recipe, ...given) };
}

/** The driver lives exactly as long as the session, since an idle one accepts anyone's. */
async function launch(recipe: DriverRecipe, settings: Settings, paths: Paths, signal: AbortSignal): Promise<Backend> {
  const { server, environment } = await startDriver(recipe, settings, paths);
  const browserName = server.isRemote ? recipe.nameOnGrid : recipe.browserName;
  // Safari refuses some capabilities even as `false`, so what isn't wanted is left out.
  const creating = createSession(server, {
    ...(browserName && { browserName }),
    ...(settings.accept_insecure_certs && { acceptInsecureCerts: true }),
    ...settings.capabilities,

    ...OWN_WAITING,
  });
  try {
    // The driver goes on waiting for a browser that has ended.
    const opening = Promise.race([creating, server.ended]);
    const waitMs = server.isRemote ? settings.grid_wait_ms : SESSION_WAIT_MS;
    if (!(await settlesWithin(opening, waitMs, signal)))
      throw new Error(
        server.isRemote ? `no session within grid_wait_ms, ${waitMs / 1000} s` : 'timed out while connecting',
      );
    const driver = await opening;
    if (!driver) throw new Error('it ended as it opened');
    const session = new Session(driver, recipe.overlapsCommands, settings.command_timeout_ms);
    void server.ended.then(() => session.noteEnd());
    server.noteSession(driver.sessionId);
    server.noteProcessTree();
    return environment?.createBackend?.(session, server) ?? new WebDriverBackend(session, server);
  } catch (error) {
    // A session that is created after all must not be left paired.
    const deleting = creating.then((driver) => driver.deleteSession());
    await settlesWithin(Promise.race([deleting, server.ended]), LATE_SESSION_WAIT_MS);
    await server.stop();
    const message = driverMessage(maskCapabilitiesIn(messageOf(error), settings.capabilities));
    if (server.isRemote && GRID_IS_FULL.test(message))
      throw new SetupError(
        `The Grid has no free node for ${browserName} (${message}). Close the tabs of another profile, or ask your user to add a node.`,
      );
    const fix = server.isRemote
      ? `Check that a driver for ${browserName} runs at ${server.url.origin}${server.url.pathname} (--webdriver-url).`
      : 'Run "mcp-browser doctor".';
    const also = Object.keys(settings.capabilities).length > 0 ? ' Check the capabilities setting too.' : '';
    throw new SetupError((recipe.explain(message) ?? `The driver opened no session (${message}). ${fix}`) + also);
  }
}

async function startDriver(
  recipe: DriverRecipe,
  settings: Settings,
  paths: Paths,
): Promise<{ server: DriverServer; environment?: DriverEnvironment }> {
  const record = new BrowserRecord(paths.browserRecord);
  if (settings.webdriver_url) return { server: remoteServer(new URL(settings.webdriver_url), record) };
  const problem = recipe.prerequisites(settings).find((each) => each.problem)?.problem;
  const program = recipe.driverPath(settings);
  if (problem || !program) throw new SetupError(problem);
  const environment = await recipe.prepare(settings, paths, record);
  return { server: await startServer(program, recipe.driverArgs, environment, record), environment };
}
