/** Brings saved logins into one browser session, each shortly before its site is first needed. */

import { type Cookie, cookieKey } from '../../../common/cookie.ts';
import { hasCode } from '../../../common/errors.ts';
import { MAX_STORAGE_CHARS } from '../../../common/storage-limit.ts';
import type { Backend } from '../../../engine/backend.ts';
import type { LoginData } from '../../../store/logins/login-format.ts';
import { storageItems } from '../../../store/logins/login-format.ts';
import { mayHoldLogin, namesLogin } from '../../../store/logins/login-signs.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import type { SavedLogins } from '../../../store/logins/saved-logins.ts';
import { Queue } from '../../../system/waiting.ts';
import type { TabContext } from '../../core/tab-context.ts';
import { inHelperTab, loadPlace } from '../../navigation/helper-tabs.ts';
import { cookiesOfPage } from '../cookies.ts';
import { looksOneTime } from './fresh-login.ts';
import { canSet, listedPlaces, placeOf, webUrl } from './places.ts';

const MAX_VISITS = 16;
/** No further visit starts after this time. */
const RESTORE_MS = 10_000;

export class LoginRestorer {
  /** The keys of cookies, and the origins of storage, that are saved and not in the browser yet. */
  private readonly waiting = new Set<string>();
  /** Places that gave no page. What they hold waits for a real page of theirs, so that each load isn't held up anew. */
  private readonly unreachable = new Set<string>();
  /** What the owner has imported into this browser, which replaces whatever that holds. */
  private readonly imposed = new Set<string>();
  private readonly queue = new Queue();

  constructor(
    private readonly store: SavedLogins,
    private readonly backend: Pick<Backend, 'cookieJar' | 'storedProfile'>,
  ) {
    for (const login of store.all()) this.expect(login);
  }

  expect({ cookies, storage }: LoginData): void {
    if (!this.backend.cookieJar) for (const cookie of cookies) this.waiting.add(cookieKey(cookie));
    for (const { origin } of storage) this.waiting.add(origin);
    this.unreachable.clear();
  }

  impose(imported: LoginData): void {
    this.expect(imported);
    for (const cookie of imported.cookies) this.imposed.add(cookieKey(cookie));
    for (const { origin } of imported.storage) this.imposed.add(origin);
  }

  /** What waits was never in this browser, so what the browser holds in its place must not be saved over it. */
  isWaiting(cookieOrOrigin: Cookie | string): boolean {
    return this.waiting.has(typeof cookieOrOrigin === 'string' ? cookieOrOrigin : cookieKey(cookieOrOrigin));
  }

  owes(url: URL): boolean {
    if (this.waiting.size === 0) return false;
    const { cookies, storage } = this.owed(url);
    return cookies.length > 0 || storage !== undefined;
  }

  /** Restores the login of an address and of its group, in a helper window. Says whether it opened one. */
  async restore(context: TabContext, url: URL): Promise<boolean> {
    const next = () => this.placesFor(context, url).find((place) => this.isWorthVisiting(context, place));
    if (this.waiting.size === 0 || !next()) return false;
    const visitAll = async (helper: TabContext) => {
      const deadline = Date.now() + RESTORE_MS;
      for (let visits = 0; visits < MAX_VISITS && Date.now() < deadline; visits++) {
        const place = next();
        if (!place) return;
        if (await loadPlace(helper, place)) await this.restoreIn(helper);
        if (this.owes(new URL(place))) this.unreachable.add(place);
      }
    };
    await this.queue.run(async () => next() && inHelperTab(context, visitAll), context.scope.signal);
    return true;
  }

  /**
   * For a page that has loaded ahead of its saved login. If the site has just made a login, that stays, and the saved one
   * fills in only what it lacks. `way` are the addresses that led here.
   */
  async catchUp(context: TabContext, way: string[]): Promise<'fresh' | 'saved'> {
    const { top } = context;
    await top.current.ping();
    const url = webUrl(await top.provenSite());
    const rivals = url && context.scope.policy.admits(url.href) ? await this.rivalsIn(context, url) : undefined;
    const isFresh =
      rivals?.includesLogin && ([...way, top.url].some(looksOneTime) || !(await top.seen.looksSignedOut()));
    if (url && isFresh) {
      for (const cookie of rivals.cookies) this.waiting.delete(cookieKey(cookie));
      // The rest of it belongs to the earlier login, perhaps another user's.
      if (rivals.hasStorage) this.tookStorage(url);
    }
    await this.restoreIn(context);
    return isFresh ? 'fresh' : 'saved';
  }

  /** What the site has set in place of things that are still to be restored. */
  private async rivalsIn(context: TabContext, url: URL) {
    const { cookies: owed, storage } = this.owed(url);
    const saved = new Map(owed.map((cookie) => [cookieKey(cookie), cookie.value]));
    const cookies = (owed.length > 0 ? await cookiesOfPage(context) : []).filter((cookie) => {
      const key = cookieKey(cookie);
      return !this.imposed.has(key) && saved.has(key) && saved.get(key) !== cookie.value;
    });
    const read = storage && !this.imposed.has(url.origin) && (await context.top.seen.readStorage(MAX_STORAGE_CHARS));
    const held = new Map(read ? storageItems.safeParse(read.items).data : []);
    const hasStorage = storage?.items.some(([key, value]) => namesLogin(key) && (held.get(key) ?? value) !== value);
    return { cookies, hasStorage, includesLogin: hasStorage || cookies.some(mayHoldLogin) };
  }

  /** Restores what the document in this tab can take, with no request. */
  private async restoreIn(context: TabContext): Promise<void> {
    await context.top.current.ping();
    const url = webUrl(await context.top.provenSite());
    if (!url || !context.scope.policy.admits(url.href)) return;
    const { cookies, storage } = this.owed(url);
    try {
      for (const cookie of cookies) {
        // The backend gives a host-only cookie to whichever page is there, so the page must still be this one.
        await context.top.seen.ping();
        await context
          .send((backend) => backend.addCookie(cookie))
          .catch((error) => {
            // One that the browser refuses must not hold back the others.
            if (!hasCode(error, 'page_error')) throw error;
          });
        this.waiting.delete(cookieKey(cookie));
      }
      if (storage && (await context.top.seen.fillStorage(storage.items))) this.tookStorage(url);
    } catch (error) {
      if (!hasCode(error, 'stale_ref')) throw error;
    }
  }

  private tookStorage({ origin, hostname }: URL): void {
    this.waiting.delete(origin);
    if (!this.backend.storedProfile) return;
    // The profile keeps it from here on, and a second helping would undo a sign-out.
    const { site, storage } = this.store.get(registrableDomain(hostname));
    this.store.update(site, { storage: storage.filter((each) => each.origin !== origin) });
    this.store.write();
  }

  private owed(url: URL) {
    const { cookies, storage } = this.store.get(registrableDomain(url.hostname));
    return {
      cookies: cookies.filter((cookie) => this.isWaiting(cookie) && canSet(cookie, url)),
      storage: storage.find(({ origin }) => origin === url.origin && this.isWaiting(origin)),
    };
  }

  private isWorthVisiting(context: TabContext, place: string): boolean {
    return !this.unreachable.has(place) && this.owes(new URL(place)) && context.scope.policy.admits(place);
  }

  /** The address's own host first, then the known places, then a guess for each imported cookie that has none. */
  private placesFor(context: TabContext, url: URL): string[] {
    const site = registrableDomain(url.hostname);
    const sites = [site, ...this.store.get(site).group];
    const listed = sites.flatMap((each) => listedPlaces(context.scope.settings, each));
    const members = new Set([...sites, ...listed.map((place) => registrableDomain(new URL(place).hostname))]);
    const logins = [...members].map((member) => this.store.get(member));
    const rootOf = (address: string) => placeOf(new URL(new URL(address).origin));
    const known = [
      ...listed.filter((place) => new URL(place).origin === url.origin),
      rootOf(url.href),
      ...listed,
      ...logins.flatMap(({ places, storage }) => [...places, ...storage.map(({ origin }) => rootOf(origin))]),
    ];
    const knownUrls = known.map((place) => new URL(place));
    const guessed = logins
      .flatMap(({ cookies }) => cookies)
      .filter((cookie) => this.isWaiting(cookie) && !knownUrls.some((place) => canSet(cookie, place)))
      .flatMap(({ domain, secure }) => {
        const host = domain.replace(/^\./, '');
        const isLikeTarget = registrableDomain(host) === site && (!secure || url.protocol === 'https:');
        return webUrl(isLikeTarget ? `${url.protocol}//${host}:${url.port}` : `https://${host}`) ?? [];
      });
    return [...new Set([...known, ...guessed.map(placeOf)])];
  }
}
