/**
 * Establishes whose document a frame shows. The driver runs its scripts among the page's own, so a page can forge every
 * part of its reply, the address too. The driver is asked about a top document, and the parent about a frame.
 */
import { unprovenSite, webOriginOf } from '../../common/site.ts';
import type { Frame } from './tab-context.ts';

/** What a document says of itself. */
export interface Claim {
  url: string;
  origin: string;
}

/** The site of a document that nobody else has been asked about. */
export function claimedSite({ url, origin }: Claim): string {
  return isInherited(url) && webOriginOf(origin) ? unprovenSite([origin]) : url;
}

export function proveSite(frame: Frame, claim: Claim): Promise<string> {
  const { parent } = frame;
  return parent ? askParent(parent, frame, claim) : askDriver(frame, claim);
}

async function askDriver({ context }: Frame, claim: Claim): Promise<string> {
  const address = await context.command((driver) => driver.getUrl());
  // During a load, the driver already gives the next address.
  if (authorityOf(address) !== authorityOf(claim.url)) return unprovenSite([address, claim.url, claim.origin]);
  const { opener } = context.tab;
  return isInherited(claim.url) && opener ? unprovenSite([opener.site, claim.origin]) : claimedSite(claim);
}

async function askParent(parent: Frame, frame: Frame, claim: Claim): Promise<string> {
  const { isSame, origin, source } = await parent.current.originOfFrame(frame.path.at(-1) ?? '');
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
