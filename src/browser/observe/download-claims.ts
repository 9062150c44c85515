import { clip, quote } from '../../common/text.ts';
import type { HeldDownload } from '../../engine/backend.ts';
import type { Profile } from '../core/profile.ts';
import type { TabContext } from '../core/tab-context.ts';

const MAX_NAMED = 10;
const MAX_TOLD_URL_CHARS = 300;

export function unclaimedDownloads(profile: Profile): HeldDownload[] {
  return profile.backend?.heldDownloads?.().filter(({ id }) => !profile.claimedDownloads.has(id)) ?? [];
}

/** Whatever `use` has not moved elsewhere is deleted afterwards. */
export async function whileClaimed<Result>(
  profile: Profile,
  held: HeldDownload,
  use: () => Promise<Result>,
): Promise<Result> {
  profile.claimedDownloads.add(held.id);
  try {
    return await use();
  } finally {
    await held.discard();
    profile.claimedDownloads.delete(held.id);
  }
}

/** A download that began between two actions is saved by neither. The next answer about the tab says so. */
export async function noteUnsavedDownloads({ tab, profile, scope }: TabContext): Promise<void> {
  if (tab.takeover) return;
  const { caught, lost } = await tab.logs.takeDownloads();
  const { toldDownloads } = profile.session;
  // Where the browser does not tell whose one is, it may be that of another call that is running.
  const held = unclaimedDownloads(profile).filter(
    ({ id, handle }) => !toldDownloads.has(id) && (handle ? handle === tab.handle : profile.calls.running === 1),
  );
  for (const { id } of held) toldDownloads.set(id, true);
  const fromPage = caught
    .filter(({ site }) => scope.policy.admits(site))
    .map(({ request: { url, filename } }) => {
      const address = url.length <= MAX_TOLD_URL_CHARS ? `at ${url}` : '';
      return [filename && quote(clip(filename, 100)), address].filter(Boolean).join(' ') || 'a file';
    });
  const names = [...fromPage, ...held.map(({ name }) => quote(clip(name, 100)))];
  const more = names.length + lost - MAX_NAMED;
  if (names.length > 0)
    tab.notices.add(
      `Not saved, as the page began it outside an action: the download of ${names.slice(0, MAX_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}. The download tool can fetch it.`,
    );
}
