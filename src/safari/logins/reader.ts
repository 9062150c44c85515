/** Reads what one page shows of a login, and brings the store in line with it. */
import { BoundedMap } from '../../common/bounded-map.ts';
import { type Cookie, cookieKey } from '../../common/cookie.ts';
import { MAX_STORAGE_CHARS, storageItems } from '../../store/login-format.ts';
import type { SavedLogins } from '../../store/saved-logins.ts';
import { siteOf } from '../../store/sites.ts';
import type { Abilities } from '../abilities.ts';
import { cookiesOfPage } from '../cookies.ts';
import type { Page } from '../page.ts';
import { appliesTo, belongsTo, placeOf, webUrl } from './places.ts';
import type { Restorer } from './restorer.ts';

const MAX_PLACES = 16;

export interface Reading {
  url: URL;
  /** Something came or went, or the server replaced a cookie of its own. Counters that scripts keep don't count. */
  mayBeSignInOrOut: boolean;
}

export class Reader {
  /** Of each origin's storage as last read, so that it crosses the wire only when it has changed. */
  private readonly digests = new BoundedMap<string, string>(1000);
  /** Secure cookies that an http page has shown, as those of localhost may. Only their absence there means anything. */
  private readonly shownOverHttp = new BoundedMap<string, true>(1000);

  constructor(
    private readonly store: SavedLogins,
    private readonly restorer: Restorer,
    private readonly abilities: Abilities,
  ) {}

  /** `mayGoOn` is asked between commands. Undefined if it said no, or if the tab shows no web page. */
  async read(page: Page, mayGoOn: () => boolean): Promise<Reading | undefined> {
    const { loadedFrom } = await page.top.current.status();
    const here = webUrl(page.top.url);
    // Cookies go by the address that the document was loaded from. The page tells that, so only its path is taken.
    const loaded = webUrl(loadedFrom);
    const url = loaded?.origin === here?.origin ? loaded : here;
    if (!url || !page.scope.access.admits(url.href) || !mayGoOn()) return undefined;
    const site = siteOf(url.hostname);
    // What is restored while this reading is under way is not in it.
    const waiting = new Set(
      this.store
        .get(site)
        .cookies.filter((each) => this.restorer.isWaiting(each))
        .map(cookieKey),
    );
    const keepsStorage = !this.abilities.storedProfile && !this.restorer.isWaiting(url.origin);
    const seen = this.abilities.cookieJar ? undefined : await cookiesOfPage(page);
    if (!mayGoOn()) return undefined;
    // This also proves that the cookies were this document's: it throws if another has come.
    const stored = await page.top.seen.readStorage(keepsStorage ? MAX_STORAGE_CHARS : 0, this.digests.get(url.origin));
    if (page.top.isLeaving || !mayGoOn()) return undefined;

    const cookiesChanged = seen !== undefined && this.takeCookies(url, seen, waiting);
    const items = keepsStorage && !this.restorer.isWaiting(url.origin) && storageItems.safeParse(stored?.items).data;
    const storageChanged = items ? this.takeStorage(url, items) : false;
    if (items && stored) this.digests.set(url.origin, String(stored.digest).slice(0, 40));
    this.store.write();
    return { url, mayBeSignInOrOut: cookiesChanged || storageChanged };
  }

  private takeCookies(url: URL, seen: Cookie[], waiting: Set<string>): boolean {
    const { site, cookies: before, places } = this.store.get(siteOf(url.hostname));
    const isOurs = (cookie: Cookie) => !waiting.has(cookieKey(cookie)) && !this.restorer.isWaiting(cookie);
    const fresh = seen.filter((cookie) => isOurs(cookie) && belongsTo(cookie, url)).map(plainCookie);
    const isHttps = url.protocol === 'https:';
    if (!isHttps) for (const cookie of fresh) if (cookie.secure) this.shownOverHttp.set(cookieKey(cookie), true);
    const wouldShow = (cookie: Cookie) =>
      appliesTo(cookie, url) && (isHttps || !cookie.secure || this.shownOverHttp.has(cookieKey(cookie)));

    const after = new Map(before.map((cookie) => [cookieKey(cookie), cookie]));
    const shown = new Set(fresh.map(cookieKey));
    const gone = before.filter((cookie) => isOurs(cookie) && wouldShow(cookie) && !shown.has(cookieKey(cookie)));
    const isNews = fresh.some((cookie) => {
      const earlier = after.get(cookieKey(cookie));
      return !earlier || (cookie.httpOnly && earlier.value !== cookie.value);
    });
    for (const cookie of gone) after.delete(cookieKey(cookie));
    for (const cookie of fresh) after.set(cookieKey(cookie), cookie);

    // One place for each cookie path is enough, and the shortest is the least likely to surprise the server.
    const cookies = [...after.values()];
    const own = fresh.map(({ path }) => placeOf(new URL(url.origin + path.replace(/\/?$/, '/'))));
    const useful = [...new Set([...places, ...own])].filter((place) =>
      cookies.some((cookie) => appliesTo(cookie, new URL(place))),
    );
    this.store.update(site, { cookies, places: useful.slice(-MAX_PLACES) });
    return isNews || gone.length > 0;
  }

  private takeStorage({ origin, hostname }: URL, items: [string, string][]): boolean {
    const { site, storage } = this.store.get(siteOf(hostname));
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
