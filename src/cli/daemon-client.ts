import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf, SetupError } from '../common/errors.ts';
import { OWNER_ROUTES, type OwnerAnswer } from '../protocol/owner/command-line-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import { claimDaemonRecord, findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { poll } from '../system/waiting.ts';

const STARTING_WAIT_MS = 10_000;
const USUAL_WAIT_MS = 65_000;
const SHORTER_WAITS_MS: Partial<Record<keyof typeof OWNER_ROUTES, number>> = { status: 5000, stop: 5000 };

export const NOT_RUNNING = 'The daemon is not running; start it with "mcp-browser start".';

/** Asks the running daemon, under the owner key. Through node:http, which no proxy variable can redirect. */
export async function askDaemon<Answer>(
  paths: Paths,
  route: keyof typeof OWNER_ROUTES,
  body: object = {},
): Promise<Answer> {
  const isSettled = () => {
    const record = findDaemon(paths.daemonRecord);
    return !record || record.port !== undefined;
  };
  await poll(isSettled, STARTING_WAIT_MS);
  const daemon = findDaemon(paths.daemonRecord);
  if (!daemon?.port) throw new SetupError(NOT_RUNNING);
  const isQuery = route === 'status';
  const headers = {
    authorization: `Bearer ${ensureKey(openSecrets(paths), 'owner-key')}`,
    'content-type': 'application/json',
  };
  const target = { host: '127.0.0.1', port: daemon.port, path: OWNER_ROUTES[route], method: isQuery ? 'GET' : 'POST' };
  try {
    const sent = request({
      ...target,
      headers,
      agent: false,
      signal: AbortSignal.timeout(SHORTER_WAITS_MS[route] ?? USUAL_WAIT_MS),
    });
    const [response] = (await once(sent.end(isQuery ? undefined : JSON.stringify(body)), 'response')) as [
      IncomingMessage,
    ];
    const answer = JSON.parse(await text(response));
    if (response.statusCode !== 200) throw new Error(answer.message ?? answer.error);
    return answer;
  } catch (error) {
    throw new SetupError(
      `The daemon (pid ${daemon.pid}) did not answer (${messageOf(error)}); try "mcp-browser stop", then start it again.`,
    );
  }
}

/** For a route that may refuse, with a reason for the owner. */
export async function askForResult<Result>(...request: Parameters<typeof askDaemon>): Promise<Result> {
  const answer = await askDaemon<OwnerAnswer<Result>>(...request);
  if ('refusal' in answer) throw new SetupError(answer.refusal);
  return answer.result;
}

/** For a store that a running daemon holds. If none runs, claims the daemon's record so that none starts meanwhile. */
export async function askOrDoAlone<Result>(
  paths: Paths,
  route: keyof typeof OWNER_ROUTES,
  body: object,
  alone: () => Result | Promise<Result>,
): Promise<Result> {
  const findOrClaim = () => {
    const daemon = findDaemon(paths.daemonRecord);
    if (daemon) return daemon.port !== undefined && ('daemon' as const);
    try {
      return claimDaemonRecord(paths.daemonRecord);
    } catch (error) {
      if (error instanceof SetupError && /already running/.test(error.message)) return false;
      throw error;
    }
  };
  const holder = await poll(findOrClaim, STARTING_WAIT_MS);
  if (!holder || holder === 'daemon') return askForResult<Result>(paths, route, body);
  try {
    return await alone();
  } finally {
    holder.release();
  }
}
