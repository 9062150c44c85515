/**
 * Establishes whose document a frame shows. The page script runs among the page's own, so a page can forge every
 * part of its reply, the address too. The backend is asked about a top document, and the parent about a frame.
 */

import { unprovenSite, webOriginOf } from '../../common/site.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { TabChannel } from './tab-channel.ts';

/** What a document says of itself. */
export interface Claim {
  url: string;
  origin: string;
}

/** The site of a document that nobody else has been asked about. */
export function claimedSite({ url, origin }: Claim): string {
  return isInherited(url) && webOriginOf(origin) ? unprovenSite([origin]) : url;
}

export async function proveTopSite(channel: TabChannel, claim: Claim & { doc: string | undefined }): Promise<string> {
  const { opener, memory } = channel.tab;
  const address = await channel.address();
  // During a load the backend already gives the next address, and the page that is still shown may claim that.
  const key = `${claim.doc} ${authorityOf(address)}`;
  const isOwn = async () =>
    !/^https?:/.test(address) || memory.provenDocument === key || channel.send((backend) => backend.shows(address));
  if (authorityOf(address) !== authorityOf(claim.url) || !(await isOwn()))
    return unprovenSite([address, claim.url, claim.origin]);
  memory.provenDocument = key;
  return isInherited(claim.url) && opener ? unprovenSite([opener.site, claim.origin]) : claimedSite(claim);
}

interface ParentFrame {
  current: { originOfFrame(key: FrameKey): Promise<ReturnType<PageApi['originOfFrame']>> };
  provenSite(): Promise<string>;
}

export async function proveFrameSite(parent: ParentFrame, key: FrameKey, claim: Claim): Promise<string> {
  const { isSame, origin, source } = await parent.current.originOfFrame(key);
  const parentSite = await parent.provenSite();
  const actual = webOriginOf(isSame ? parentSite : String(origin))?.origin;
  if (actual) return webOriginOf(claim.url)?.origin === actual ? claim.url : actual;
  return unprovenSite([parentSite, String(source), claim.url, claim.origin]);
}

/** Such a document belongs to whichever page made it. */
function isInherited(url: string): boolean {
  return /^(about:|data:|blob:null)/.test(url);
}

/** The part of an address that the policy tells apart. */
export function authorityOf(url: string): string {
  return webOriginOf(url)?.origin ?? (url.startsWith('file:') ? url.replace(/[?#].*/s, '') : '');
}
