/** Knows where a login may have changed unseen, and goes there to save it. */

import { BoundedMap } from '../../../common/bounded-map.ts';
import { type Cookie, cookieKey } from '../../../common/cookie.ts';
import type { SavedLogin } from '../../../store/logins/login-format.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import { bySite, type SavedLogins } from '../../../store/logins/saved-logins.ts';
import type { TabContext } from '../../core/tab-context.ts';
import { inHelperTab, loadPlace } from '../../navigation/helper-tabs.ts';
import { appliesTo, listedPlaces, placeOf } from './places.ts';
import type { LoginReader, Reading } from './reader.ts';

const MAX_UNREAD = 24;
const MAX_GROUP = 8;
const MAX_TRAIL = 30;
const SIGN_IN_MS = 10 * 60_000;
const ABOUT_SIGNING_IN = /log[-_]?(in|out|on|off)|sign[-_]?(in|out|on)|auth(?!ors?\b)|session|token|sso\b|saml/i;

/** What settles an unread place, from the least to the most. */
const BY_ITS_ORIGIN = 0;
const BY_A_PAGE_THERE = 1;
const BY_A_HELPER = 2;

export class LoginSaver {
  private readonly unread = new BoundedMap<string, number>(MAX_UNREAD);
  /** For each place, the saved cookies that a tab there last failed to show. */
  private readonly doubts = new BoundedMap<string, { doc: string | undefined; missing: Cookie[] }>(MAX_UNREAD);
  /** The sites that pages have led through since an agent last named an address. */
  private trail: { site: string; at: number }[] = [];
  /** The saved cookies that a sign-out may have removed, and that no page has shown since. */
  private readonly unconfirmed = new Map<string, Cookie>();
  /** When the oldest unread place became so. */
  unreadSince = 0;

  constructor(
    private readonly store: SavedLogins,
    private readonly reader: LoginReader,
  ) {}

  get hasUnread(): boolean {
    return this.unread.size > 0;
  }

  isUnread(url: URL): boolean {
    return this.unread.has(placeOf(url));
  }

  mark(url: URL): void {
    this.markPlace(placeOf(url), ABOUT_SIGNING_IN.test(url.pathname) ? BY_A_PAGE_THERE : BY_ITS_ORIGIN);
  }

  /** For a page's own request, of which there are too many to follow all. */
  markIfSigningIn(url: URL): void {
    if (ABOUT_SIGNING_IN.test(url.hostname + url.pathname)) this.markPlace(placeOf(url), BY_A_PAGE_THERE);
  }

  startTrail(): void {
    this.trail = [];
  }

  pass(url: URL): void {
    const site = registrableDomain(url.hostname);
    if (this.trail.at(-1)?.site === site) this.trail.pop();
    // Coming from another site, the page hides the SameSite cookies that it has just been given.
    else if (this.trail.length > 0) this.markPlace(placeOf(url), BY_A_HELPER);
    this.trail = [...this.trail.slice(-MAX_TRAIL), { site, at: Date.now() }];
    this.mark(url);
  }

  /** Says whether the page could be read. */
  async read(context: TabContext, mayGoOn: () => boolean): Promise<boolean> {
    const reading = await this.reader.read(context, mayGoOn);
    if (!reading) return false;
    if (reading.mayBeSignInOrOut) this.markGroup(context, reading);
    this.markRead(reading, reading.isByHelper ? BY_A_HELPER : BY_A_PAGE_THERE);
    if (!reading.isByHelper) this.doubt(placeOf(reading.url), context.top.doc, reading.missing);
    this.confirm(context, reading);
    return true;
  }

  /** For when no time is left to follow a sign-out, which must not come undone. Gives the sites whose cookies it drops. */
  dropUnfollowed(): string[] {
    const sites = bySite(this.hasUnread ? [...this.unconfirmed.values()] : []);
    for (const [site, cookies] of sites) this.reader.remove(site, cookies);
    return [...sites.keys()];
  }

  /** Visits the unread places, the latest first, in one helper window. Gives the listed ones that it could not reach. */
  async sweep(context: TabContext, mayGoOn: () => boolean): Promise<string[]> {
    const { policy } = context.scope;
    const visited = new Set<string>();
    const missed: string[] = [];
    const next = () => {
      for (const place of this.unread.keys())
        if (visited.has(place) || !policy.admits(place)) this.unread.delete(place);
      return [...this.unread.keys()].at(-1);
    };
    if (!next()) return missed;
    await inHelperTab(context, async (helper) => {
      for (let place = next(); place && mayGoOn() && visited.size < MAX_UNREAD; place = next()) {
        if (await loadPlace(helper, place)) await this.read(helper, mayGoOn);
        else missed.push(this.settleUnseen(context, place));
        if (mayGoOn()) visited.add(place);
      }
    });
    const { settings } = context.scope;
    const listed = this.store.all().flatMap(({ site }) => listedPlaces(settings, site));
    return missed.filter((place) => listed.includes(place));
  }

  private markPlace(place: string, need: number): void {
    if (!this.hasUnread) {
      this.unreadSince = Date.now();
      this.unconfirmed.clear();
    }
    this.unread.set(place, Math.max(need, this.unread.get(place) ?? need));
  }

  private confirm(context: TabContext, { lacksLogin, shown, earlier }: Reading): void {
    for (const place of lacksLogin ? this.placesOfGroup(context, earlier) : [])
      for (const cookie of this.store.get(registrableDomain(new URL(place).hostname)).cookies)
        this.unconfirmed.set(cookieKey(cookie), cookie);
    for (const cookie of shown) this.unconfirmed.delete(cookieKey(cookie));
  }

  /** Asks a helper once for each document, which goes on hiding the same cookies. */
  private doubt(place: string, doc: string | undefined, missing: Cookie[]): void {
    const last = this.doubts.get(place);
    const asked = new Set(last && last.doc === doc ? last.missing.map(cookieKey) : []);
    if (missing.some((cookie) => !asked.has(cookieKey(cookie)))) this.markPlace(place, BY_A_HELPER);
    this.doubts.set(place, { doc, missing });
  }

  /** Where no helper can look, the tab is believed: a sign-out must not come undone. */
  private settleUnseen(context: TabContext, place: string): string {
    const login = this.store.get(registrableDomain(new URL(place).hostname));
    const missing = this.doubts.get(place)?.missing ?? [];
    this.reader.remove(login.site, missing);
    if (missing.length > 0) this.markPlaces(this.placesOfGroup(context, login));
    this.doubts.delete(place);
    this.store.write();
    return place;
  }

  private markRead({ url, mayBeSignInOrOut }: Reading, strength: number): void {
    const { cookies } = this.store.get(registrableDomain(url.hostname));
    for (const [place, need] of [...this.unread]) {
      const other = new URL(place);
      if (other.origin !== url.origin || need > strength) continue;
      const isCovered = placeOf(url).startsWith(new URL('.', other).href);
      const hasOwnCookies = cookies.some((cookie) => appliesTo(cookie, other) && !appliesTo(cookie, url));
      // With no change elsewhere on its origin, a folder that has never had a cookie is not worth a request.
      if (isCovered || (need === BY_ITS_ORIGIN && !mayBeSignInOrOut && !hasOwnCookies)) this.unread.delete(place);
      else if (mayBeSignInOrOut) this.markPlace(place, BY_A_PAGE_THERE);
    }
  }

  /** A sign-in or a sign-out reaches hosts that show no page, so the whole group is read again. */
  private markGroup(context: TabContext, { url, earlier }: Reading): void {
    const site = registrableDomain(url.hostname);
    const recent = this.trail.filter(({ at }) => Date.now() - at < SIGN_IN_MS).map((step) => step.site);
    // Only a way that left the site and came back to it is a sign-in's.
    const between = recent.slice(recent.indexOf(site), recent.lastIndexOf(site) + 1).filter((other) => other !== site);
    const group = [...new Set([...earlier.group, ...between])].slice(-MAX_GROUP);
    this.store.update(site, { group });
    this.store.write();
    this.markPlaces(this.placesOfGroup(context, { ...earlier, group }));
  }

  private markPlaces(places: string[]): void {
    for (const place of places) this.markPlace(place, BY_A_PAGE_THERE);
  }

  private placesOfGroup({ scope }: TabContext, login: SavedLogin): string[] {
    const members = [login, ...login.group.map((member) => this.store.get(member))];
    return members.flatMap(({ site, places }) => [...places, ...listedPlaces(scope.settings, site)]);
  }
}
