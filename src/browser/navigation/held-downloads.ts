/** Downloads that the browser began by itself. None reaches the downloads folder until the policy has ruled on it. */

import { hasCode, type ToolError } from '../../common/errors.ts';
import { webOriginOf } from '../../common/site.ts';
import type { HeldDownload } from '../../engine/backend.ts';
import {
  brokeOff,
  LONGEST_DOWNLOAD_MS,
  noRoomForFile,
  refusedByServer,
  toPlainFileName,
} from '../../store/outputs/downloads-folder.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { CallScope } from '../core/call-scope.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { whileClaimed } from '../observe/download-claims.ts';
import { trackTransfer } from './transfers.ts';

/** Saves a download if the owner allows. Otherwise it is deleted. `site` is where it seems to come from. */
export function releaseDownload(
  { profile, scope }: TabContext,
  held: HeldDownload,
  site: string,
  filename?: string,
): Promise<string> {
  const hops = held.hops ?? [site];
  return whileClaimed(profile, held, async () => {
    for (const hop of hops) {
      scope.policy.admit(hop);
      const from = held.hops ? hop : `${hop}, or any site that it redirected to, even a blocked one`;
      const file = { name: toPlainFileName(filename ?? held.name), isFinal: true };
      const subject = {
        item: held.id,
        mayBeFromAnySite: !held.hops,
        file,
        facts: { from },
        claims: { name: held.name },
      };
      await scope.policy.demand('download', hop, subject);
    }
    return saveHeld({ ...held, hops }, scope, filename);
  });
}

/** Call only for a download that has been claimed and allowed. */
export function saveHeld(held: HeldDownload, scope: CallScope, filename = held.name): Promise<string> {
  const transfer = { name: filename, url: held.hops?.at(-1) ?? '', progress: held.progress };
  return trackTransfer(scope, transfer, async (cancelled) => {
    if (Number(held.status) >= 400)
      throw refusedByServer(webOriginOf(transfer.url)?.origin ?? 'The server', Number(held.status));
    const arriving = held.finish(cancelled);
    if (!(await settlesWithin(arriving, LONGEST_DOWNLOAD_MS, cancelled))) throw brokeOff();
    const path = await arriving.catch((error) => Promise.reject(hasCode(error, 'page_error') ? brokeOff() : error));
    return scope.downloads.folder.adopt(filename, path);
  });
}

/** For a load that brought neither a page nor a download. A browser with no room drops a download before it can be seen. */
export function lostToFullDisk({ context, wasAbandoned, newDownloads }: ActionWatch): ToolError | undefined {
  const fullDisk = wasAbandoned && newDownloads.length === 0 && context.profile.fullDisk();
  return fullDisk ? noRoomForFile(`if that was a download: ${fullDisk}`) : undefined;
}
