import { z } from 'zod';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { pageGone } from '../../browser/navigation/gone-pages.ts';
import { clearSession as clear } from '../../browser/state/clear-session.ts';
import { cookiesFor, cookiesOfPage, storeCookie } from '../../browser/state/cookies.ts';
import { addressIn, isWebUrl, parseUrl } from '../../common/address.ts';
import { type Cookie, isWithinDomain } from '../../common/cookie.ts';
import { ToolError } from '../../common/errors.ts';
import { MASK } from '../../common/redact.ts';
import type { CookieJar } from '../../engine/backend.ts';
import type { Answer } from '../tool.ts';
import { defineBrowserTool, defineTool, json, list, text } from '../tool.ts';

const MAX_VISITED_HOSTS = 10;
/** The year 3000. A time in milliseconds lies beyond it. */
const LATEST_EXPIRY = 32_503_680_000;

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^\.?[^\s/:@?#]+(:\d+)?$/, 'not a domain such as example.com');

/** Where a domain's cookies can be reached: on the current page, at its hosts that were visited, or on the domain itself. */
async function placesOf(context: TabContext, name: string): Promise<[URL, ...URL[]]> {
  const bare = name.replace(/^\./, '');
  const own = addressIn(`${bare}/`) ?? new URL(`http://${bare}`);
  await context.top.current.ping();
  const known = [await context.top.provenSite(), ...[...context.profile.session.visited.keys()].reverse()].flatMap(
    (url) => parseUrl(url) ?? [],
  );
  const within = known.filter(
    (url) => isWebUrl(url) && isWithinDomain(url.hostname, own.hostname) && (!own.port || url.port === own.port),
  );
  const [first, ...rest] = within.filter(
    (url, index) => within.findIndex(({ hostname }) => hostname === url.hostname) === index,
  );
  return [first ?? own, ...rest.slice(0, MAX_VISITED_HOSTS)];
}

async function demandCookies({ scope }: TabContext, url: URL): Promise<void> {
  await scope.policy.demandToAct(url.href);
  await scope.policy.demand('cookies', url.href);
}

async function demandValues({ scope }: TabContext, url: string): Promise<void> {
  if (scope.policy.isSignedIn(url)) await scope.policy.demand('signed_in', url);
}

/** On a signed-in site a value is the login itself, so it is left out unless the agent asks for it, or may have it anyway. */
async function listOf(
  context: TabContext,
  place: URL | undefined,
  cookies: Cookie[],
  wantsValues = false,
  ...notes: string[]
): Promise<Answer> {
  const { policy } = context.scope;
  const url = place?.href ?? '';
  if (wantsValues) await demandValues(context, url);
  const isWithheld = (cookie: Cookie) =>
    place && policy.isSignedIn(withHost(place, cookie.domain).href) && !policy.allows('signed_in', url);
  if (!cookies.some(isWithheld)) policy.noteRead(url);
  const hint = cookies.some(isWithheld)
    ? ['This site is signed in, so the values are withheld. With values: true your user is asked for them.']
    : [];
  return list(
    cookies.map((cookie) => describeCookie(isWithheld(cookie) ? { ...cookie, value: MASK } : cookie)),
    ...hint,
    ...notes,
  );
}

function withHost(url: URL, cookieDomain: string): URL {
  return Object.assign(new URL(url), { hostname: cookieDomain.replace(/^\./, '') });
}

/** Those of a domain and its subdomains, on every path, and those of its parents that it gets too. */
async function cookiesInJar(context: TabContext, jar: CookieJar, name: string): Promise<[URL, Cookie[]]> {
  const [place] = await placesOf(context, name);
  const own = withHost(place, name.replace(/:\d+$/, ''));
  await demandCookies(context, own);
  const concerns = ({ domain }: Cookie) =>
    isWithinDomain(domain.replace(/^\./, ''), own.hostname) ||
    (domain.startsWith('.') && isWithinDomain(own.hostname, domain));
  const isAllowed = ({ domain }: Cookie) => {
    const url = withHost(place, domain);
    return url.hostname === own.hostname || context.scope.policy.allowsCookies(url.href);
  };
  return [own, (await jar.all()).filter((cookie) => concerns(cookie) && isAllowed(cookie))];
}

function describeCookie({ name, value, domain, path, secure, httpOnly, sameSite, expiry }: Cookie) {
  return { name, value, domain, path, secure, httpOnly, sameSite, session: !expiry, expires: expiry || null };
}

const getCookies = defineTool({
  name: 'get_cookies',
  description: "The current page's cookies, or a domain's.",
  result:
    'JSON `[{name, value, domain, path, secure, httpOnly, sameSite, session, expires}]`. Where the engine shows only the cookies of a page, a helper window loads `/robots.txt` on the other domain. It needs the `cookies` permission on that domain. On a signed-in site the values are `***`, unless `signed_in` is allowed there; `values: true` asks for it.',
  effect: 'reads',
  isWholeWhileLoading: true,
  page: 'leaves',
  paging: { limit: 200 },
  input: { domain: domain.optional(), values: z.boolean().optional() },
  async run(context, args) {
    const { scope } = context;
    if (context.tab.isPageGone && !args.domain) throw pageGone(context);
    await context.top.current.ping();
    const cookieJar = context.profile.backend?.cookieJar;
    if (cookieJar && args.domain)
      return listOf(context, ...(await cookiesInJar(context, cookieJar, args.domain)), args.values);
    const here = parseUrl(await context.top.provenSite());
    const places = args.domain ? await placesOf(context, args.domain) : here && isWebUrl(here) ? [here] : [];
    const found = new Map<string, Cookie>();
    for (const place of places) {
      // A helper window may load that host.
      if (place === places[0] && !context.profile.session.visited.has(place.origin))
        await scope.policy.demandToName(new URL(place.origin));
      if (place === places[0]) await demandCookies(context, place);
      else if (!scope.policy.allowsCookies(place.href)) continue;
      const cookies = place.href === here?.href ? await cookiesOfPage(context) : await cookiesFor(context, place);
      for (const cookie of cookies.filter((each) => scope.policy.allowsCookies(withHost(place, each.domain).href))) {
        found.set(JSON.stringify([cookie.name, cookie.domain, cookie.path]), cookie);
      }
    }
    return listOf(
      context,
      places[0],
      [...found.values()],
      args.values,
      args.domain
        ? 'Cookies for other paths are not seen.'
        : 'These are the cookies of this page. Give domain for another site.',
    );
  },
});

const setCookie = defineTool({
  name: 'set_cookie',
  description: 'Set a cookie. A leading dot on domain includes subdomains. expires is in epoch seconds.',
  result:
    '`set`, after reading it back. A past `expires` removes the cookie. It needs the `cookies` permission on that domain.',
  effect: 'acts',
  page: 'leaves',
  sendsWords: () => true,
  logAs: { value: () => MASK },
  input: {
    name: z.string().regex(/^[^\s\p{Cc};=]+$/u, 'not a cookie name: it may hold no space, ";" or "="'),
    value: z.string().regex(/^[^\p{Cc};]*$/u, 'not a cookie value: it may hold no ";" or control character'),
    domain,
    path: z.string().startsWith('/', 'not a path that starts with /').optional(),
    secure: z.boolean().optional(),
    httpOnly: z.boolean().optional(),
    sameSite: z
      .string()
      .regex(/^(strict|lax|none)$/i, 'not Strict, Lax or None')
      .optional()
      .describe('Strict, Lax, None'),
    expires: z.number().min(0).max(LATEST_EXPIRY, 'too big: give seconds, not milliseconds').optional(),
  },
  async run(context, { name, value, path = '/', secure = false, httpOnly = false, expires, ...args }) {
    const [near] = await placesOf(context, args.domain);
    const includesSubdomains = args.domain.startsWith('.');
    const own = withHost(near, args.domain.replace(/:\d+$/, ''));
    const place = new URL(includesSubdomains ? near : own);
    if (secure && !place.port) place.protocol = 'https:';
    for (const url of [own, place]) await demandCookies(context, url);
    await demandValues(context, own.href);
    // Safari drops a cookie that comes without it.
    const sameSite =
      (['Strict', 'None'] as const).find((each) => each.toLowerCase() === args.sameSite?.toLowerCase()) ?? 'Lax';
    const expiry = expires === undefined ? undefined : Math.max(Math.floor(expires), 1);
    const hasExpired = expiry !== undefined && expiry * 1000 <= Date.now();
    if (value === '' && !hasExpired && !context.profile.backend?.cookieJar) {
      throw new ToolError(
        'unsupported',
        'WebDriver sets no empty cookie. Give a value, or a past expires to remove it.',
      );
    }
    const cookie: Cookie = {
      name,
      value: hasExpired ? 'expired' : value,
      domain: (includesSubdomains ? '.' : '') + own.hostname,
      path,
      secure,
      httpOnly,
      sameSite,
      expiry,
    };
    const kept = await storeCookie(context, place, cookie);
    if (hasExpired && !kept) return text('set\nIt has expired, so it is gone.');
    if (kept?.value === value) return text('set');
    throw new ToolError(
      'page_error',
      'The cookie did not read back. A secure cookie needs an https site, and none may exceed 4 KB.',
    );
  },
});

const storage = defineTool({
  name: 'storage',
  description: "Read or change the page's localStorage or sessionStorage. get without key gives all.",
  result:
    'JSON. `get`: the value or `null`, or without `key` an object of all. `keys`: a list. The rest: `{"ok": true}`.',
  effect: 'acts',
  permission: 'cookies',
  paging: 'text',
  returnsData: 'private',
  logAs: { value: () => MASK },
  input: {
    kind: z.enum(['local', 'session']),
    op: z.enum(['get', 'set', 'remove', 'clear', 'keys']),
    key: z.string().optional(),
    value: z.string().optional(),
  },
  sendsWords: ({ op }) => op === 'set',
  onlyReads: ({ op }) => op === 'get' || op === 'keys',
  async run(context, { kind, op, key, value }) {
    if ((op === 'set' && value === undefined) || ((op === 'set' || op === 'remove') && key === undefined)) {
      throw new ToolError(
        'invalid_argument',
        `${op} is missing something. Give key${op === 'set' ? ' and value' : ''}.`,
      );
    }
    if (op === 'get' || op === 'set') await demandValues(context, await context.top.provenSite());
    const pairs = await context.top.seen.storage(kind, op, key ?? null, value ?? null);
    if (op === 'keys') return json(pairs.map(([name]) => name));
    if (op !== 'get') return json({ ok: true });
    return json(key === undefined ? Object.fromEntries(pairs) : (pairs[0]?.[1] ?? null));
  },
});

const clearSession = defineBrowserTool({
  name: 'clear_session',
  description: "Clear this profile's cookies and storage, which signs out everywhere.",
  result:
    '`cleared`. It concerns the profile of your current tab, and takes a new browser session, so all its pages and their history are gone. Your current tab is loaded again.',
  effect: 'acts',
  permission: 'clear_session',
  input: { tab: z.string().optional() },
  async run({ browser, scope, loginsOf }, args) {
    const tab = args.tab === undefined ? browser.tabs.currentOf(scope.agent) : browser.tabs.named(args.tab);
    await clear(browser.contextFor(tab, scope), loginsOf(tab.profile));
    return text('cleared');
  },
});

export const stateTools = [getCookies, setCookie, storage, clearSession];
