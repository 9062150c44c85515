/** Decides when an agent's words would leave a signed-in site that it has read. */

import { unescape as unescapeQuery } from 'node:querystring';
import { parseUrl, webAddressIn } from '../common/address.ts';
import { webOriginOf } from '../common/site.ts';
import { siteOf } from '../store/logins/registrable-domain.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { isTaskSite, type Standing } from './standing.ts';

const ADDRESS_IN_ADDRESS = /(?:https?:)?[/\\]{2}[^\s/\\?#&]+/gi;
const MAX_INNER_ADDRESSES = 10;

/** The logins of the profile that a call works in. */
export interface SignedInSites {
  /** The signed-in ones among the origins that an address may belong to. */
  originsIn(address: string): URL[];
  /** The other sites that signing in there went through. */
  groupOf(site: string): string[];
}

/** As the setting `site_pairs` has it. */
export function pairOf(from: string, to: string): string {
  return `${from} > ${to}`;
}

/** The signed-in sites that the agent has read, and whose data may not go to `address`. With no web address, that is all of them. */
export function sourcesKeptFrom(
  address: string,
  standing: Standing,
  settings: Settings,
  signedIn: SignedInSites,
): string[] {
  const to = siteOf(address);
  if (to && webOriginOf(address)?.origin === webOriginOf(settings.search_url)?.origin) return [];
  const isKept = (origin: string) => {
    const from = siteOf(origin) ?? '';
    if (!to) return true;
    if (from === to || (isTaskSite(standing.task, origin) && isTaskSite(standing.task, address))) return false;
    if (standing.pairs.has(pairOf(from, to)) || settings.site_pairs.includes(pairOf(from, to))) return false;
    // Any site that a tab passes through may end up in a saved group, so only the owner's own count.
    const isInGroup = (site: string, member: string) =>
      listedMembers(settings, site).includes(member) ||
      (signedIn.originsIn(address).length > 0 && signedIn.groupOf(site).includes(member));
    return !isInGroup(from, to) && !isInGroup(to, from);
  };
  return [...new Set([...standing.hasRead].filter(isKept).flatMap((origin) => siteOf(origin) ?? []))];
}

function listedMembers({ login_groups: groups }: Settings, site: string): string[] {
  const siteIn = (entry: string) => siteOf(webAddressIn(entry)?.href ?? '') ?? [];
  return Object.entries(groups).flatMap(([key, entries]) => (siteIn(key) === site ? entries.flatMap(siteIn) : []));
}

/** Such an address has no room for a message. */
export function isBareDomain(url: URL): boolean {
  return url.href === `${url.origin}/` && url.hostname.replace(/^www\./, '') === siteOf(url.href);
}

/** Where a request for an address may end up: there, and at any address inside it, to which the site may redirect. */
export function destinationsOf(url: URL): string[] {
  const inner = unescapeQuery(unescapeQuery(url.search + url.hash)).match(ADDRESS_IN_ADDRESS) ?? [];
  const origins = new Set(inner.flatMap((address) => parseUrl(address, url.href)?.origin ?? []));
  return [url.href, ...(origins.size > MAX_INNER_ADDRESSES ? [''] : origins)];
}
