import { getDomain, parse } from 'tldts';
import { hostOf } from '../../common/origin-pattern.ts';
import { webOriginOf } from '../../common/site.ts';

/** The registrable domain of a host or a cookie's domain. A host that has none, such as an IP address, is its own site. */
export function registrableDomain(host: string): string {
  const bare = host.replace(/^\./, '').toLowerCase();
  return getDomain(bare, { allowPrivateDomains: true, extractHostname: false }) ?? bare;
}

/** Such as `com` or `github.io`, under which anybody can have a site. */
export function isPublicSuffix(host: string): boolean {
  const { domain, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  return domain === null && Boolean(isIcann || isPrivate);
}

/** The registrable domain behind an address. Undefined where it is no web address. */
export function siteOf(address: string): string | undefined {
  const origin = webOriginOf(address);
  return origin && registrableDomain(hostOf(origin));
}
