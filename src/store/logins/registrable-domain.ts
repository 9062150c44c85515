import { getDomain } from 'tldts';

/** The registrable domain of a host or a cookie's domain. A host that has none, such as an IP address, is its own site. */
export function registrableDomain(host: string): string {
  const bare = host.replace(/^\./, '').toLowerCase();
  return getDomain(bare, { allowPrivateDomains: true, extractHostname: false }) ?? bare;
}
