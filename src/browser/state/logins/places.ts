/** A place is a folder on an origin. Without a cookie jar, a page there is the only way to its cookies. */
import { INERT_NAMES, isWebUrl, parseUrl, webAddressIn } from '../../../common/address.ts';
import { type Cookie, isWithinDomain, isWithinPath } from '../../../common/cookie.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import type { Settings } from '../../../store/settings/settings-schema.ts';

const MAX_PATH_CHARS = 300;

export function webUrl(address: string | undefined): URL | undefined {
  const url = parseUrl(address ?? '');
  return url && isWebUrl(url) ? url : undefined;
}

/** The inert address in the same folder, which stands for the place. */
export function placeOf({ origin, pathname }: URL): string {
  const folder = pathname.length > MAX_PATH_CHARS ? '/' : pathname.slice(0, pathname.lastIndexOf('/') + 1);
  return origin + folder + INERT_NAMES[0];
}

export function belongsTo({ domain }: Cookie, { hostname }: URL): boolean {
  return domain.startsWith('.') ? isWithinDomain(hostname, domain) : hostname === domain;
}

export function appliesTo(cookie: Cookie, url: URL): boolean {
  return belongsTo(cookie, url) && isWithinPath(url.pathname, cookie.path);
}

/** Whether a page here may set the cookie, on whichever path. */
export function canSet(cookie: Cookie, url: URL): boolean {
  return belongsTo(cookie, url) && (!cookie.secure || url.protocol === 'https:');
}

/** The places in the owner's `login_groups` entry for a site. An entry that names a file is loaded as it is. */
export function listedPlaces({ login_groups: groups }: Settings, site: string): string[] {
  return Object.entries(groups)
    .filter(([key]) => registrableDomain(webAddressIn(key)?.hostname ?? '') === site)
    .flatMap(([, entries]) => entries.flatMap((entry) => webAddressIn(entry) ?? []))
    .map((url) => (url.pathname.endsWith('/') ? placeOf(url) : url.origin + url.pathname + url.search));
}
