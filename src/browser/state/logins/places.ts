/** A place is a folder on an origin. Without a cookie jar, a page there is the only way to its cookies. */
import { isWebUrl, parseUrl, webAddressIn } from '../../../common/address.ts';
import { type Cookie, isWithinDomain, isWithinPath } from '../../../common/cookie.ts';
import { hasCode } from '../../../common/errors.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import type { Settings } from '../../../store/settings/settings-schema.ts';
import type { TabContext } from '../../core/tab-context.ts';
import { navigate } from '../../navigation/loads.ts';
import { INERT_NAME } from '../cookies.ts';

const HELPER_LOAD_MS = 5000;
const MAX_PATH_CHARS = 300;

export function webUrl(address: string | undefined): URL | undefined {
  const url = parseUrl(address ?? '');
  return url && isWebUrl(url) ? url : undefined;
}

/** The inert address in the same folder, which stands for the place. */
export function placeOf({ origin, pathname }: URL): string {
  const folder = pathname.length > MAX_PATH_CHARS ? '/' : pathname.slice(0, pathname.lastIndexOf('/') + 1);
  return origin + folder + INERT_NAME;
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

/** Sends a helper window to a place. False if no page of that host came. */
export async function loadPlace(helper: TabContext, place: string): Promise<boolean> {
  if (!helper.scope.policy.admits(place)) return false;
  const context = helper.inTab(helper.tab);
  const url = new URL(place);
  try {
    const result = await navigate(context, url, HELPER_LOAD_MS);
    return result.ending === 'page' && parseUrl(context.top.url)?.hostname === url.hostname;
  } catch (error) {
    if (hasCode(error, 'navigation_failed', 'timeout', 'denied', 'stale_ref')) return false;
    throw error;
  }
}
