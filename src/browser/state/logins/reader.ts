/** Reads what one page shows of a login, and brings the store in line with it. */

import { BoundedMap } from '../../../common/bounded-map.ts';
import { type Cookie, cookieKey } from '../../../common/cookie.ts';
import { MAX_STORAGE_CHARS } from '../../../common/storage-limit.ts';
import type { Backend } from '../../../engine/backend.ts';
import { type SavedLogin, storageItems } from '../../../store/logins/login-format.ts';
import { mayHoldLogin } from '../../../store/logins/login-signs.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import type { SavedLogins } from '../../../store/logins/saved-logins.ts';
import { HELPER_TAB } from '../../core/tab.ts';
import type { TabContext } from '../../core/tab-context.ts';
import { cookiesOfPage } from '../cookies.ts';
import { appliesTo, belongsTo, canSet, placeOf, webUrl } from './places.ts';
import type { LoginRestorer } from './restorer.ts';

const MAX_PLACES = 16;

export interface Reading {
  url: URL;
  isByHelper: boolean;
  /** The site's login as it was saved until now. */
  earlier: SavedLogin;
  /** Something came or went, or the server replaced a cookie of its own. Counters that scripts keep don't count. */
  mayBeSignInOrOut: boolean;
  /**
   * Saved cookies that a tab did not show. They may be gone, or only hidden: a page that another site led to shows no
   * SameSite=Strict cookie, and after a POST no Lax one. Only a helper window's reading removes a cookie.
   */
  missing: Cookie[];
  /** A saved cookie that may hold a login was not shown. */
  lacksLogin: boolean;
  shown: Cookie[];
}

export class LoginReader {
  /** Of each origin's storage as last read, so that it crosses the wire only when it has changed. */
  private readonly digests = new BoundedMap<string, string>(1000);

  constructor(
    private readonly store: SavedLogins,
    private readonly restorer: LoginRestorer,
    private readonly backend: Pick<Backend, 'cookieJar' | 'storedProfile'>,
  ) {}

  /** `mayGoOn` is asked between commands. Undefined if it said no, or if the tab shows no web page. */
  async read(context: TabContext, mayGoOn: () => boolean): Promise<Reading | undefined> {
    const { loadedFrom } = await context.top.current.status();
    const here = webUrl(context.top.site);
    // Cookies go by the address that the document was loaded from. The page tells that, so only its path is taken.
    const loaded = webUrl(loadedFrom);
    const url = loaded?.origin === here?.origin ? loaded : here;
    if (!url || !context.scope.policy.admits(url.href) || !mayGoOn()) return undefined;
    const site = registrableDomain(url.hostname);
    // The proof may set a cookie, so it is asked for only where a login is at stake.
    const isProven = async () => webUrl(await context.top.provenSite())?.origin === url.origin;
    const saved = this.store.get(site);
    if (saved.cookies.length + saved.storage.length > 0 && !((await isProven()) && mayGoOn())) return undefined;
    // What is restored while this reading is under way is not in it.
    const waiting = new Set(saved.cookies.filter((each) => this.restorer.isWaiting(each)).map(cookieKey));
    const keepsStorage = !this.backend.storedProfile && !this.restorer.isWaiting(url.origin);
    const seen = this.backend.cookieJar ? undefined : await cookiesOfPage(context);
    if (!mayGoOn()) return undefined;
    // This also proves that the cookies were this document's: it throws if another has come.
    const stored = await context.top.seen.readStorage(
      keepsStorage ? MAX_STORAGE_CHARS : 0,
      this.digests.get(url.origin),
    );
    if (context.top.isLeaving || !mayGoOn()) return undefined;
    if ((seen?.length || stored?.items?.length) && !(await isProven())) return undefined;

    // A browser whose network process has just died shows empty storage for a moment.
    const hadStorage = this.store.get(site).storage.some(({ origin }) => origin === url.origin);
    if (hadStorage && stored?.items?.length === 0) await cookiesOfPage(context);
    if (!mayGoOn()) return undefined;

    const earlier = this.store.get(site);
    const { isNews, missing } = seen ? this.takeCookies(url, seen, waiting) : { isNews: false, missing: [] };
    const isByHelper = context.tab.id === HELPER_TAB;
    if (isByHelper) this.remove(site, missing);
    const items = keepsStorage && !this.restorer.isWaiting(url.origin) && storageItems.safeParse(stored?.items).data;
    const storageChanged = items ? this.takeStorage(url, items) : false;
    if (items && stored) this.digests.set(url.origin, String(stored.digest).slice(0, 40));
    this.store.write();
    const mayBeSignInOrOut = isNews || storageChanged || (isByHelper && missing.length > 0);
    const lacksLogin = missing.some(mayHoldLogin);
    return {
      url,
      isByHelper,
      earlier,
      mayBeSignInOrOut,
      lacksLogin,
      shown: seen ?? [],
      missing: isByHelper ? [] : missing,
    };
  }

  /** Removes these cookies, unless they have been replaced since. */
  remove(site: string, gone: Cookie[]): void {
    const isGone = (cookie: Cookie) =>
      gone.some((each) => cookieKey(each) === cookieKey(cookie) && each.value === cookie.value);
    this.store.update(site, { cookies: this.store.get(site).cookies.filter((cookie) => !isGone(cookie)) });
  }

  private takeCookies(url: URL, seen: Cookie[], waiting: Set<string>) {
    const { site, cookies: before, places } = this.store.get(registrableDomain(url.hostname));
    const isOurs = (cookie: Cookie) => !waiting.has(cookieKey(cookie)) && !this.restorer.isWaiting(cookie);
    const fresh = seen.filter((cookie) => isOurs(cookie) && belongsTo(cookie, url)).map(plainCookie);
    const wouldShow = (cookie: Cookie) => appliesTo(cookie, url) && canSet(cookie, url);

    const after = new Map(before.map((cookie) => [cookieKey(cookie), cookie]));
    const shown = new Set(fresh.map(cookieKey));
    const missing = before.filter((cookie) => isOurs(cookie) && wouldShow(cookie) && !shown.has(cookieKey(cookie)));
    const isNews = fresh.some((cookie) => {
      const earlier = after.get(cookieKey(cookie));
      return !earlier || (cookie.httpOnly && earlier.value !== cookie.value);
    });
    for (const cookie of fresh) after.set(cookieKey(cookie), cookie);

    // One place for each cookie path is enough, and the shortest is the least likely to surprise the server.
    const cookies = [...after.values()];
    const own = fresh.map(({ path }) => placeOf(new URL(url.origin + path.replace(/\/?$/, '/'))));
    const useful = [...new Set([...places, ...own])].filter((place) =>
      cookies.some((cookie) => appliesTo(cookie, new URL(place))),
    );
    this.store.update(site, { cookies, places: useful.slice(-MAX_PLACES) });
    return { isNews, missing };
  }

  private takeStorage({ origin, hostname }: URL, items: [string, string][]): boolean {
    const { site, storage } = this.store.get(registrableDomain(hostname));
    const keysOf = (pairs: [string, string][] = []) => JSON.stringify(pairs.map(([key]) => key).sort());
    const earlier = storage.find((each) => each.origin === origin);
    const others = storage.filter((each) => each !== earlier);
    this.store.update(site, { storage: items.length > 0 ? [...others, { origin, items }] : others });
    return keysOf(earlier?.items) !== keysOf(items);
  }
}

/** Drivers add fields of their own, and leave out those that are false or zero. */
function plainCookie({ name, value, domain, path, secure, httpOnly, sameSite, expiry }: Cookie): Cookie {
  return {
    name,
    value: value ?? '',
    domain,
    path: path || '/',
    secure: Boolean(secure),
    httpOnly: Boolean(httpOnly),
    sameSite: sameSite ?? 'Lax',
    ...(expiry && { expiry: Math.floor(expiry) }),
  };
}
