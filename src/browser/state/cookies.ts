/** Without a cookie jar, only the cookies of a page that is shown can be read and set. For other addresses a helper tab goes there. */

import { INERT_NAMES, isWebUrl, parseUrl } from '../../common/address.ts';
import { type Cookie, cookieKey, isWithinDomain, isWithinPath } from '../../common/cookie.ts';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { TabContext } from '../core/tab-context.ts';
import { inHelperTab, loadPlace } from '../navigation/helper-tabs.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';

const HELPER_LOAD_MS = 10_000;

function isSentTo(url: URL, { domain, path, secure }: Cookie): boolean {
  const isOnHost = domain.startsWith('.')
    ? isWithinDomain(url.hostname, domain)
    : domain === url.hostname.replace(/^\[|\]$/g, '');
  return isOnHost && isWithinPath(url.pathname, path) && (!secure || url.protocol === 'https:');
}

export function cookiesOfPage(context: TabContext, frames: FrameKey[] = []): Promise<Cookie[]> {
  return context.send((backend) => backend.cookies(frames));
}

/** The cookies that the browser would send to this address. */
export async function cookiesFor(context: TabContext, url: URL): Promise<Cookie[]> {
  const cookieJar = context.profile.backend?.cookieJar;
  if (cookieJar) return (await cookieJar.all()).filter((cookie) => isSentTo(url, cookie));
  const folder = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  const isNear = (here: URL) => here.origin === url.origin && folder(here.pathname) === folder(url.pathname);
  return onPageNear(context, url, isNear, async (there) =>
    (await cookiesOfPage(there)).filter(({ path }) => isWithinPath(url.pathname, path)),
  );
}

/** `url` is an address that the cookie applies to. Gives the cookie as the browser kept it. */
export async function storeCookie(context: TabContext, url: URL, cookie: Cookie): Promise<Cookie | undefined> {
  const cookieJar = context.profile.backend?.cookieJar;
  if (cookieJar) {
    await cookieJar.set([cookie]);
    return (await cookieJar.all()).find((kept) => cookieKey(kept) === cookieKey(cookie));
  }
  const isNear = (here: URL) => here.origin === url.origin && isWithinPath(here.pathname, cookie.path);
  const place = new URL(url.origin);
  place.pathname = cookie.path.replace(/\/?$/, '/');
  return onPageNear(context, place, isNear, async (there) => {
    await there.send((backend) => backend.addCookie(cookie));
    loginHooksOf(context)?.noteChange(place);
    return (await cookiesOfPage(there)).find((kept) => cookieKey(kept) === cookieKey(cookie));
  });
}

async function onPageNear<Result>(
  context: TabContext,
  url: URL,
  isNear: (here: URL) => boolean,
  use: (there: TabContext) => Promise<Result>,
): Promise<Result> {
  await loginHooksOf(context)?.prepare(context, url.href);
  // Cookies go by the address that the document was loaded from, whatever it has pushed since.
  const here = parseUrl((await context.top.current.status()).loadedFrom);
  const isTrue = async (here: URL) => here.origin === parseUrl(await context.top.provenSite())?.origin;
  if (here && isWebUrl(here) && isNear(here) && (await isTrue(here))) return use(context);
  const inert = new URL(INERT_NAMES[0], url);
  context.scope.policy.admit(inert.href);
  const reached = await inHelperTab(context, async (helper) => {
    if (!(await loadPlace(helper, inert.href, HELPER_LOAD_MS))) return undefined;
    return { result: await use(helper) };
  });
  if (reached) return reached.result;
  // A page elsewhere on the origin has all but the cookies that are limited to this folder.
  if (here?.origin === url.origin && (await isTrue(here))) {
    context.scope.remarks.push(
      `Cookies that ${url.host} limits to ${clip(new URL('.', url).pathname, 100)} were out of reach.`,
    );
    return use(context);
  }
  throw new ToolError(
    'unsupported',
    `Cookies of ${url.host} can be reached only from a page there, and ${inert.href} gave none. Navigate there first.`,
  );
}
