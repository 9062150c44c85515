/** Puts the daemon together, and takes it apart. */

import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { hasCode, SetupError } from '../common/errors.ts';
import type { DaemonStatus } from '../common/owner-api.ts';
import { Approvals } from '../gate/approvals.ts';
import { Browser } from '../safari/browser.ts';
import { releaseWhenIdle } from '../safari/idle-release.ts';
import { clearLeftovers } from '../safari/leftovers.ts';
import { startPatrol } from '../safari/patrol.ts';
import type { Scope } from '../safari/scope.ts';
import { followTabs } from '../safari/tab-events.ts';
import { Visits } from '../safari/visits.ts';
import { serveLibraryBars } from '../safari/window-library.ts';
import { ActionLog } from '../store/action-log.ts';
import { Counters } from '../store/counters.ts';
import { claimDaemonRecord } from '../store/daemon-record.ts';
import { DownloadsFolder } from '../store/downloads-folder.ts';
import { readHttpLogins } from '../store/http-logins.ts';
import { openLibrary } from '../store/library/library.ts';
import { makePrivateFolder, type Paths } from '../store/paths.ts';
import { VERSION } from '../store/product.ts';
import { Recordings } from '../store/recordings.ts';
import { SavedLogins } from '../store/saved-logins.ts';
import { ensureKey, openSecrets, rotateToken } from '../store/secrets.ts';
import type { SettingsSource } from '../store/settings.ts';
import { catalog } from '../tools/catalog.ts';
import { Pipeline } from '../tools/pipeline.ts';
import { Recorder } from '../tools/recorder/recorder.ts';
import { approvalRoutes } from './approval-routes.ts';
import { activityRoutes } from './dashboard/activity-routes.ts';
import { liveRoutes } from './dashboard/live-routes.ts';
import { dashboardPages } from './dashboard/pages.ts';
import { recorderRoutes } from './dashboard/recorder-routes.ts';
import { settingsRoutes } from './dashboard/settings-routes.ts';
import { guardedServer, LISTEN_ADDRESS } from './guard.ts';
import { libraryRoutes } from './library-routes.ts';
import { loginRoutes } from './login-routes.ts';
import { McpEndpoint } from './mcp-endpoint.ts';
import { nativePrompt, type Prompt } from './native-prompt.ts';
import { ownerRoutes } from './owner-routes.ts';
import { promptFor } from './prompting.ts';
import { StatusStreams } from './status-streams.ts';

export interface DaemonOptions {
  paths: Paths;
  source: SettingsSource;
  warn(message: string): void;
  /** The owner has asked it to stop. */
  onStopRequest(): void;
  terminalPrompt: Prompt | undefined;
}

export interface Daemon {
  url: string;
  browser: Browser;
  stop(): Promise<void>;
}

export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  for (const folder of options.paths.stateFolders) makePrivateFolder(folder);
  const record = claimDaemonRecord(options.paths.daemonRecord);
  try {
    await clearLeftovers(options.paths, options.source.current());
    const daemon = await serve(options, record.publishPort);
    return { ...daemon, stop: () => daemon.stop().finally(record.release) };
  } catch (error) {
    record.release();
    throw error;
  }
}

async function serve(
  { paths, source, warn, onStopRequest, terminalPrompt }: DaemonOptions,
  publishPort: (port: number) => void,
): Promise<Daemon> {
  const settings = source.current();
  const startedAt = new Date().toISOString();
  const address = { port: settings.port, paths };
  const url = () => `http://${LISTEN_ADDRESS}:${address.port}/mcp`;
  const approvals = new Approvals();
  const native = settings.native_prompt ? nativePrompt(settings) : undefined;
  if (native) promptFor(approvals, native, 'the owner, in a native prompt', warn);
  if (terminalPrompt) promptFor(approvals, terminalPrompt, "the owner, in the daemon's terminal", warn);

  const secrets = openSecrets(paths);
  const credentials = { token: ensureKey(secrets, 'token'), ownerKey: ensureKey(secrets, 'owner-key') };
  const httpLogins = readHttpLogins(secrets);
  const counters = new Counters(paths.counters, warn);
  const ownScope = (signal: AbortSignal): Scope => pipeline.ownScope(signal);
  const logins = settings.ephemeral
    ? undefined
    : { store: new SavedLogins(paths, secrets, warn), scope: ownScope, warn };
  const library = openLibrary(paths.library, warn, settings);
  const browser = new Browser({
    settings,
    paths,
    counters,
    logins,
    library,
    loginFor: (origin) => httpLogins.get(origin),
  });
  const tools = catalog(settings.tools);
  const recordings = new Recordings(paths.recordings);
  const mask = (text: string): string => pipeline.mask(text);
  const recorder: Recorder = new Recorder({ browser, store: recordings, scope: (): Scope => scope(), mask, warn });
  const pipeline = new Pipeline({
    tools,
    browser,
    approvals,
    daemon: address,
    settings: () => source.current(),
    log: new ActionLog(paths.actionLog, settings.log_max_bytes, warn),
    downloads: new DownloadsFolder(paths.downloads),
    tellOwner: warn,
    callWaitMs: settings.call_wait_ms,
    credentials: () => Object.values(credentials),
    follow: (call, scope) => recorder.follow(call, scope),
  });
  const status = (): DaemonStatus => {
    return {
      version: VERSION,
      pid: process.pid,
      url: url(),
      startedAt,
      clients: mcp.clients,
      browser: browser.status(),
    };
  };
  const mcp = new McpEndpoint({
    tools,
    pipeline,
    statusStreams: new StatusStreams(status),
    idleMs: settings.session_idle_ms,
  });
  const reloadToken = () => {
    credentials.token = ensureKey(secrets, 'token');
    return mcp.disconnectAll();
  };

  const app = guardedServer(credentials);
  acceptEmptyJson(app);
  mcp.register(app);
  ownerRoutes(app, { pipeline, status, reloadToken, stop: onStopRequest });
  dashboardPages(app, { origin: () => new URL(url()).origin, ownerKey: credentials.ownerKey });
  liveRoutes(app, browser, pipeline, () => ownScope(new AbortController().signal));
  approvalRoutes(app, approvals);
  loginRoutes(app, browser.logins);
  recorderRoutes(app, { recorder, store: recordings, pipeline, browser, approvals, tools });
  activityRoutes(app, { actionLog: paths.actionLog, browser, tools, mask });
  settingsRoutes(app, { paths, source, url, token: () => credentials.token, reloadToken });
  browser.visits = new Visits(browser, () => scope(), mask);
  libraryRoutes(app, library, browser.visits);
  address.port = await listen(app, settings.port);
  try {
    // Only now, so that a start which fails leaves registered clients working.
    if (settings.rotate_token) credentials.token = rotateToken(secrets);
    publishPort(address.port);
  } catch (error) {
    await app.close();
    throw error;
  }
  const stopping = new AbortController();
  const scope = () => ownScope(stopping.signal);
  browser.onLaunch = (launch) => {
    followTabs(browser, launch, scope);
    serveLibraryBars(library, launch);
  };
  const stopPatrol = startPatrol(browser, scope);
  const { lazy, idle_ms: idleMs } = settings;
  const stopReleasing =
    lazy && idleMs > 0 ? releaseWhenIdle(browser, { idleMs, lastCallAt: () => pipeline.lastCallAt, scope }) : undefined;

  return {
    url: url(),
    browser,
    async stop() {
      stopping.abort();
      stopPatrol();
      stopReleasing?.();
      await mcp.close();
      await Promise.all([app.close(), browser.close(), pipeline.close()]);
      counters.close();
      library.close();
    },
  };
}

/** Some clients name a content type on every request, a DELETE without a body too. */
function acceptEmptyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
    body === '' ? done(null, null) : parse(request, body, done),
  );
}

async function listen(app: FastifyInstance, port: number): Promise<number> {
  try {
    await app.listen({ host: LISTEN_ADDRESS, port });
    return (app.server.address() as AddressInfo).port;
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    const cause = hasCode(error, 'EACCES') ? 'needs more rights than you have' : 'is already in use by another program';
    throw new SetupError(`Port ${port} ${cause}; choose another with --port.`);
  }
}
