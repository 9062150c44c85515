/** Several calls may notice a download that the browser holds. The first to claim it decides what becomes of it. */

import { stateFor } from '../../common/state-for.ts';
import type { HeldDownload } from '../../engine/backend.ts';
import type { Profile } from '../core/profile.ts';

const claimed = stateFor<Profile, Set<string>>(() => new Set());

export function unclaimedDownloads(profile: Profile): HeldDownload[] {
  return profile.backend?.heldDownloads?.().filter(({ id }) => !claimed(profile).has(id)) ?? [];
}

export function hasClaimedDownloads(profile: Profile): boolean {
  return claimed(profile).size > 0;
}

/** Whatever `use` has not moved elsewhere is deleted afterwards. */
export async function whileClaimed<Result>(
  profile: Profile,
  held: HeldDownload,
  use: () => Promise<Result>,
): Promise<Result> {
  claimed(profile).add(held.id);
  try {
    return await use();
  } finally {
    await held.discard();
    claimed(profile).delete(held.id);
  }
}
