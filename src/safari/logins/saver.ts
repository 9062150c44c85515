/** Knows where a login may have changed unseen, and goes there to save it. */
import { BoundedMap } from '../../common/bounded-map.ts';
import type { SavedLogins } from '../../store/saved-logins.ts';
import { siteOf } from '../../store/sites.ts';
import type { Page } from '../page.ts';
import { inHelperWindow } from '../windows.ts';
import { appliesTo, listedPlaces, placeOf, reach } from './places.ts';
import type { Reader, Reading } from './reader.ts';

const MAX_UNREAD = 24;
const MAX_GROUP = 8;
const MAX_TRAIL = 30;
const SIGN_IN_MS = 10 * 60_000;
const ABOUT_SIGNING_IN = /log[-_]?(in|out|on|off)|sign[-_]?(in|out|on)|auth(?!ors?\b)|session|token|sso\b|saml/i;

export class Saver {
  /** Places to read. True where a reading elsewhere on the origin that finds no change settles nothing. */
  private readonly unread = new BoundedMap<string, boolean>(MAX_UNREAD);
  /** The sites that pages have led through since an agent last named an address. */
  private trail: { site: string; at: number }[] = [];
  /** When the oldest unread place became so. */
  unreadSince = 0;

  constructor(
    private readonly store: SavedLogins,
    private readonly reader: Reader,
  ) {}

  get hasUnread(): boolean {
    return this.unread.size > 0;
  }

  isUnread(url: URL): boolean {
    return this.unread.has(placeOf(url));
  }

  mark(url: URL): void {
    this.markPlace(placeOf(url), ABOUT_SIGNING_IN.test(url.pathname));
  }

  /** For a page's own request, of which there are too many to follow all. */
  markIfSigningIn(url: URL): void {
    if (ABOUT_SIGNING_IN.test(url.hostname + url.pathname)) this.markPlace(placeOf(url), true);
  }

  startTrail(): void {
    this.trail = [];
  }

  pass(url: URL): void {
    const site = siteOf(url.hostname);
    if (this.trail.at(-1)?.site === site) this.trail.pop();
    this.trail = [...this.trail.slice(-MAX_TRAIL), { site, at: Date.now() }];
    this.mark(url);
  }

  async read(page: Page, mayGoOn: () => boolean): Promise<void> {
    const reading = await this.reader.read(page, mayGoOn);
    if (!reading) return;
    if (reading.mayBeSignInOrOut) this.markGroup(page, reading.url);
    this.markRead(reading);
  }

  /** Visits the unread places, the latest first, in one helper window. Gives the listed ones that it could not reach. */
  async sweep(page: Page, mayGoOn: () => boolean): Promise<string[]> {
    const { access } = page.scope;
    const visited = new Set<string>();
    const missed: string[] = [];
    const next = () => {
      for (const place of this.unread.keys())
        if (visited.has(place) || !access.admits(place)) this.unread.delete(place);
      return [...this.unread.keys()].at(-1);
    };
    if (!next()) return missed;
    await inHelperWindow(page, async (helper) => {
      for (let place = next(); place && mayGoOn() && visited.size < MAX_UNREAD; place = next()) {
        if (await reach(helper, place)) await this.read(helper, mayGoOn);
        else missed.push(place);
        if (mayGoOn()) visited.add(place);
      }
    });
    const { settings } = page.scope;
    const listed = this.store.all().flatMap(({ site }) => listedPlaces(settings, site));
    return missed.filter((place) => listed.includes(place));
  }

  private markPlace(place: string, insists: boolean): void {
    if (!this.hasUnread) this.unreadSince = Date.now();
    this.unread.set(place, insists || this.unread.get(place) === true);
  }

  private markRead({ url, mayBeSignInOrOut }: Reading): void {
    const { cookies } = this.store.get(siteOf(url.hostname));
    for (const [place, insists] of [...this.unread]) {
      const other = new URL(place);
      if (other.origin !== url.origin) continue;
      const isCovered = placeOf(url).startsWith(new URL('.', other).href);
      const hasOwnCookies = cookies.some((cookie) => appliesTo(cookie, other) && !appliesTo(cookie, url));
      if (isCovered || !(insists || mayBeSignInOrOut || hasOwnCookies)) this.unread.delete(place);
      else if (mayBeSignInOrOut) this.unread.set(place, true);
    }
  }

  /** A sign-in or a sign-out reaches hosts that show no page, so the whole group is read again. */
  private markGroup(page: Page, url: URL): void {
    const site = siteOf(url.hostname);
    const recent = this.trail.filter(({ at }) => Date.now() - at < SIGN_IN_MS).map((step) => step.site);
    // Only a way that left the site and came back to it is a sign-in's.
    const between = recent.slice(recent.indexOf(site), recent.lastIndexOf(site) + 1).filter((other) => other !== site);
    const group = [...new Set([...this.store.get(site).group, ...between])].slice(-MAX_GROUP);
    this.store.update(site, { group });
    this.store.write();
    for (const member of [site, ...group]) {
      const places = [...this.store.get(member).places, ...listedPlaces(page.scope.settings, member)];
      for (const place of places) this.markPlace(place, true);
    }
  }
}
