/**
 * A site is the address that the policy goes by for one document. Where the daemon cannot establish whose document it
 * is, the site lists every origin that it may belong to, and the strictest rule among those applies.
 */
import { isWebUrl, parseUrl } from './address.ts';

const UNPROVEN = 'unproven:';

/** The web origin behind an address, if it has one. A `blob:` URL belongs to the page that made it. */
export function webOriginOf(address: string): URL | undefined {
  const url = parseUrl(address.replace(/^blob:/, ''));
  return url && isWebUrl(url) ? new URL(url.origin) : undefined;
}

/** Whether nobody on the network can stand in for it: it uses https, or is on the browser's own machine. */
export function isSecureOrigin({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function unprovenSite(candidates: string[]): string {
  const addresses = candidates
    .flatMap(possibleOriginsOf)
    .flatMap((address) => webOriginOf(address)?.origin ?? (/^file:\S+$/.test(address) ? address : []));
  return UNPROVEN + [...new Set(addresses)].join(' ');
}

/** The addresses whose rules all apply to a site. An empty address stands for the general rules. */
export function possibleOriginsOf(site: string): string[] {
  return site.startsWith(UNPROVEN) ? ['', ...site.slice(UNPROVEN.length).split(' ').filter(Boolean)] : [site];
}
