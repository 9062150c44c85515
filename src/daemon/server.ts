/** The daemon's HTTP server, with all its routes. */

import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { hasCode, SetupError } from '../common/errors.ts';
import type { DaemonStatus } from '../protocol/owner/command-line-api.ts';
import { ensureKey, rotateToken } from '../store/secrets/secrets.ts';
import { VERSION } from '../system/product.ts';
import { approvalRoutes } from './approval-routes.ts';
import type { Core, DaemonOptions } from './core.ts';
import { activityRoutes } from './dashboard/activity-routes.ts';
import { liveRoutes } from './dashboard/live-routes.ts';
import { dashboardPages } from './dashboard/pages.ts';
import { recorderRoutes } from './dashboard/recorder-routes.ts';
import { scriptRoutes } from './dashboard/script-routes.ts';
import { settingsRoutes } from './dashboard/settings-routes.ts';
import { guardedServer, LISTEN_ADDRESS } from './guard.ts';
import { libraryRoutes } from './library-routes.ts';
import { loginRoutes } from './login-routes.ts';
import { McpEndpoint } from './mcp-endpoint.ts';
import { ownerRoutes } from './owner-routes.ts';
import { profileRoutes } from './profile-routes.ts';
import { secretRoutes } from './secret-routes.ts';
import { reportSettings } from './settings-report.ts';
import { Shells } from './shells.ts';
import { StatusStreams } from './status-streams.ts';
import { Undos } from './undos.ts';

export async function serve(
  core: Core,
  { paths, source, warn, onStopRequest }: DaemonOptions,
  publishPort: (port: number) => void,
): Promise<{ url: string; close(): Promise<void> }> {
  const { address, approvals, browser, credentials, library, mask } = core;
  const { pipeline, recorder, recordings, secrets, tools } = core;
  const settings = core.settingsAtStart;
  const startedAt = new Date().toISOString();
  const url = () => `http://${LISTEN_ADDRESS}:${address.port}/mcp`;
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
  const ownerStatus = () => ({ ...status(), ...reportSettings(source, settings) });
  ownerRoutes(app, {
    shells: new Shells({ pipeline, tabs: browser.tabs, profilesFile: paths.shellProfiles, warn }),
    paths,
    warn,
    status: ownerStatus,
    reloadToken,
    stop: onStopRequest,
  });
  dashboardPages(app, { origin: () => new URL(url()).origin, ownerKey: credentials.ownerKey });
  liveRoutes(app, core);
  approvalRoutes(app, approvals, core.tasks);
  loginRoutes(app, core, warn);
  const undos = new Undos(app);
  profileRoutes(app, core);
  scriptRoutes(app, core.scripts, undos);
  secretRoutes(app, core.siteSecrets, undos);
  recorderRoutes(app, {
    recorder,
    store: recordings,
    pipeline,
    tabs: browser.tabs,
    events: browser.events,
    look: (tab) => core.contextFor(tab).top.current.ping(),
    tools,
    siteSecrets: core.siteSecrets,
    undos,
  });
  activityRoutes(app, { actionLog: paths.actionLog, tabs: browser.tabs, tools, mask });
  settingsRoutes(app, { paths, source, url, token: () => credentials.token, reloadToken });
  libraryRoutes(app, library, core.historyRecorder, undos);
  address.port = await listen(app, settings.port);
  try {
    // Only now, so that a start which fails leaves registered clients working.
    if (settings.rotate_token) credentials.token = rotateToken(secrets);
    publishPort(address.port);
  } catch (error) {
    await app.close();
    throw error;
  }
  return { url: url(), close: () => mcp.close().then(() => app.close()) };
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
