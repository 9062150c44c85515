/** Downloads that the browser began by itself. None reaches the downloads folder until the policy has ruled on it. */
import { hasCode, ToolError } from '../../common/errors.ts';
import type { Progress } from '../../store/library/download-list.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import type { TabContext } from '../core/tab-channel.ts';

export const LONGEST_DOWNLOAD_MS = 1_800_000;

export interface HeldDownload {
  id: string;
  /** The name that the site suggests. */
  name: string;
  /** The window that began it, and the addresses that it went through, where the engine tells. */
  handle?: string;
  hops?: string[];
  /** Lets it arrive, and gives the path of the whole file. */
  finish(signal: AbortSignal): Promise<string>;
  progress(): Promise<Progress>;
  discard(): Promise<void>;
}

export interface HeldDownloads {
  held(): HeldDownload[];
  /** Drops those that nobody has claimed for a while, where the engine doesn't. */
  sweep?(unclaimed: HeldDownload[]): void;
}

const claimed = new Set<string>();

/** The downloads that no call has taken on. */
export function heldDownloads({ launch }: Browser): HeldDownload[] {
  return launch?.abilities.downloads?.held().filter(({ id }) => !claimed.has(id)) ?? [];
}

/** Saves a download if the owner allows. Otherwise it is deleted. `site` is where it seems to come from. */
export function releaseDownload(
  context: TabContext,
  held: HeldDownload,
  site: string,
  filename?: string,
): Promise<string> {
  const { policy } = context.scope;
  return saveHeld(context.browser, { hops: [site], ...held }, context.scope, filename, async () => {
    for (const hop of held.hops ?? [site]) {
      policy.admit(hop);
      const from = held.hops ? hop : `${hop}, or any site that it redirected to, even a blocked one`;
      const subject = { item: held.id, mayBeFromAnySite: !held.hops, facts: { from }, claims: { name: held.name } };
      await policy.demand('download', hop, subject);
    }
  });
}

export async function saveHeld(
  browser: Browser,
  held: HeldDownload,
  scope: Pick<CallScope, 'downloads' | 'signal'>,
  filename = held.name,
  permit = async () => {},
): Promise<string> {
  claimed.add(held.id);
  try {
    await permit();
    const transfer = { name: filename, url: held.hops?.at(-1) ?? '', progress: held.progress };
    return await browser.options.library.downloads.track(transfer, scope.signal, async (signal) => {
      const arriving = held.finish(signal);
      if (!(await settlesWithin(arriving, LONGEST_DOWNLOAD_MS, signal))) throw brokeOff();
      const path = await arriving.catch((error) => Promise.reject(hasCode(error, 'page_error') ? brokeOff() : error));
      return scope.downloads.adopt(filename, path);
    });
  } finally {
    await held.discard();
    claimed.delete(held.id);
  }
}

export function brokeOff(): ToolError {
  return new ToolError('navigation_failed', 'The download broke off. Try again.');
}
