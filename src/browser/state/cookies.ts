/** WebDriver reads and sets only the cookies of the page that it shows. For other addresses a helper window goes there. */

import { isWebUrl, parseUrl } from '../../common/address.ts';
import { type Cookie, cookieKey } from '../../common/cookie.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import type { FrameKey } from '../../protocol/page/api.ts';
import type { TabContext } from '../core/tab-channel.ts';
import { navigate } from '../navigation/loads.ts';
import { inHelperTab } from '../navigation/opening-tabs.ts';

/** Small, harmless and seldom redirected. A 404 serves as well. */
export const INERT_NAME = 'robots.txt';
const HELPER_LOAD_MS = 10_000;

export function isWithinDomain(host: string, domain: string): boolean {
  return `.${host}`.endsWith(domain.startsWith('.') ? domain : `.${domain}`);
}

export function isWithinPath(path: string, cookiePath: string): boolean {
  return `${path}/`.startsWith(cookiePath.endsWith('/') ? cookiePath : `${cookiePath}/`);
}

function isSentTo(url: URL, { domain, path, secure }: Cookie): boolean {
  const isOnHost = domain.startsWith('.')
    ? isWithinDomain(url.hostname, domain)
    : domain === url.hostname.replace(/^\[|\]$/g, '');
  return isOnHost && isWithinPath(url.pathname, path) && (!secure || url.protocol === 'https:');
}

export async function cookiesOfPage(context: TabContext, frames: FrameKey[] = []): Promise<Cookie[]> {
  const cookies = (await context.command((driver) => driver.getAllCookies(), frames)) as unknown as Cookie[];
  // A cookie with no SameSite reads back as None, which browsers don't allow without Secure.
  return cookies.map((cookie) =>
    cookie.sameSite === 'None' && !cookie.secure ? { ...cookie, sameSite: 'Lax' } : cookie,
  );
}

/** The cookies that the browser would send to this address. */
export async function cookiesFor(context: TabContext, url: URL): Promise<Cookie[]> {
  const { cookieJar } = context.browser.abilities;
  if (cookieJar) return (await cookieJar.all()).filter((cookie) => isSentTo(url, cookie));
  const folder = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  const isNear = (here: URL) => here.origin === url.origin && folder(here.pathname) === folder(url.pathname);
  return onPageNear(context, url, isNear, async (there) =>
    (await cookiesOfPage(there)).filter(({ path }) => isWithinPath(url.pathname, path)),
  );
}

/** `url` is an address that the cookie applies to. Gives the cookie as the browser kept it. */
export async function storeCookie(context: TabContext, url: URL, cookie: Cookie): Promise<Cookie | undefined> {
  const { cookieJar } = context.browser.abilities;
  if (cookieJar) {
    await cookieJar.set([cookie]);
    return (await cookieJar.all()).find((kept) => cookieKey(kept) === cookieKey(cookie));
  }
  const isNear = (here: URL) => here.origin === url.origin && isWithinPath(here.pathname, cookie.path);
  const place = new URL(url.origin);
  place.pathname = cookie.path.replace(/\/?$/, '/');
  return onPageNear(context, place, isNear, async (there) => {
    await addCookie(there, cookie);
    context.browser.logins.pages?.noteChange(place);
    return (await cookiesOfPage(there)).find((kept) => cookieKey(kept) === cookieKey(cookie));
  });
}

/** Sets a cookie from the page that the tab shows. */
export async function addCookie(context: TabContext, { domain, expiry, ...cookie }: Cookie): Promise<void> {
  // Given a domain, the driver puts a dot before it. So a host-only cookie is sent without.
  const given = { ...cookie, ...(domain.startsWith('.') && { domain }), ...(expiry !== undefined && { expiry }) };
  await context.command((driver) => driver.addCookie(given));
}

async function onPageNear<Result>(
  context: TabContext,
  url: URL,
  isNear: (here: URL) => boolean,
  use: (there: TabContext) => Promise<Result>,
): Promise<Result> {
  await context.browser.logins.pages?.prepare(context, url.href);
  // Cookies go by the address that the document was loaded from, whatever it has pushed since.
  const here = parseUrl((await context.top.current.status()).loadedFrom);
  const isTrue = async (here: URL) => here.origin === parseUrl(await context.top.provenSite())?.origin;
  if (here && isWebUrl(here) && isNear(here) && (await isTrue(here))) return use(context);
  const inert = new URL(INERT_NAME, url);
  context.scope.policy.admit(inert.href);
  return inHelperTab(context, async (helper) => {
    const hasLoaded = await navigate(helper, inert, HELPER_LOAD_MS).catch((error) => {
      if (!hasCode(error, 'navigation_failed', 'timeout')) throw error;
    });
    if (hasLoaded && parseUrl(helper.top.url)?.hostname === url.hostname) return use(helper);
    throw new ToolError(
      'unsupported',
      `Cookies of ${url.host} can be reached only from a page there, and ${inert.href} gave none. Navigate there first.`,
    );
  });
}
