import { SetupError } from '../common/errors.ts';
import { NOT_RUNNING, type OWNER_ROUTES, type OwnerAnswer } from '../protocol/owner/command-line-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import { claimDaemonRecord, findDaemon } from '../store/records/daemon-record.ts';
import { poll } from '../system/waiting.ts';
import { SHORT_WAIT_MS, send } from './daemon-request.ts';

const STARTING_WAIT_MS = 10_000;

/** Asks the running daemon, once it listens. */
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
  return send(paths, daemon, route, body, route === 'status' || route === 'stop' ? SHORT_WAIT_MS : undefined);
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
