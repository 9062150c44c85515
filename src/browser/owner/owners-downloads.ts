/** Saves what the owner downloads through the dashboard during a take-over, where no window of the browser can ask them. */

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../common/errors.ts';
import { initiatorsIn } from '../core/frame-tree.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import type { Takeover } from '../core/takeover.ts';
import { saveHeld } from '../navigation/held-downloads.ts';
import { unclaimedDownloads, whileClaimed } from '../observe/download-claims.ts';
import { download } from '../state/download.ts';

const ROUND_MS = 200;
/** A page can start downloads by itself, and must not fill the disk while the owner looks on. */
const MAX_PER_INPUT = 5;
const TOO_MANY = `One click or key saves at most ${MAX_PER_INPUT} files, so the others were not saved.`;

/** Call before each click or key of the owner's. It goes on until the take-over ends. */
export function followOwnersDownloads(context: TabContext, takeover: Takeover): void {
  const known = takeover.downloadRoom.get(context.tab.id);
  const allowance = Object.assign(known ?? {}, { room: MAX_PER_INPUT });
  takeover.downloadRoom.set(context.tab.id, allowance);
  if (!known) void follow(context, takeover, allowance);
}

async function follow(given: TabContext, takeover: Takeover, allowance: { room: number }): Promise<void> {
  const { tab, tabs, profile } = given;
  // The owner's own click needs no approval.
  const policy = Object.assign(Object.create(given.scope.policy), { async demand() {} });
  const scope = { ...given.scope, policy, remarks: [] };

  const seen = new Set(unclaimedDownloads(profile).map(({ id }) => id));
  // Those from before are not the owner's.
  await tab.logs.takeDownloads();
  const save = (task: () => Promise<string>) => {
    const room = allowance.room--;
    if (room > 0) task().catch((error) => scope.tellOwner(`A download failed: ${messageOf(error)}`));
    else if (room === 0)
      scope.downloads.list.noteFailure({ name: 'More downloads', url: tab.url }, new Error(TOO_MANY));
  };
  for (let isLast = false; !isLast && !tab.isClosed && !scope.signal.aborted; ) {
    await sleep(ROUND_MS, undefined, { ref: false, signal: takeover.ended }).catch(() => {});
    isLast = takeover.ended.aborted;
    for (const { request, frames, site } of (await tab.logs.takeDownloads()).caught) {
      const frame = new Frame(given.inTab(tab, scope), frames);
      save(async () => download(frame, request, [site, ...(await initiatorsIn(frame))]));
    }

    // Where the browser does not tell whose a download is, one during an agent's call is that call's.
    for (const held of unclaimedDownloads(profile).filter(({ id }) => !seen.has(id))) {
      const source = tabs.withHandle(held.handle);
      const isOwners = source
        ? source === tab || (source.opener === tab && source.takeover)
        : profile.calls.lastCallAt < tab.lastInputAt;
      seen.add(held.id);
      if (isOwners) save(() => whileClaimed(profile, held, () => saveHeld(held, scope)));
    }
  }
}
