import { BoundedMap } from '../../../common/bounded-map.ts';
import { cookieKey } from '../../../common/cookie.ts';
import { possibleOriginsOf, webOriginOf } from '../../../common/site.ts';
import { MAX_STORAGE_CHARS } from '../../../common/storage-limit.ts';
import type { LoginData } from '../../../store/logins/login-format.ts';
import { storageItems } from '../../../store/logins/login-format.ts';
import { mayHoldLogin, namesLogin } from '../../../store/logins/login-signs.ts';
import { registrableDomain, siteOf } from '../../../store/logins/registrable-domain.ts';
import type { SavedLogins } from '../../../store/logins/saved-logins.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import type { BrowserEvents } from '../../core/events.ts';
import { listenWhileOpen } from '../../core/events.ts';
import type { Tab } from '../../core/tab.ts';
import { isOwnerTyping } from '../../core/tab.ts';
import { cookiesOfPage } from '../cookies.ts';
import type { LoginEnvironment } from './save-schedule.ts';

/** Marks a site as signed in when the owner signs in there by hand. */

const LOOK_MS = 3000;
const MAX_SITES = 50;

interface Parts extends LoginEnvironment {
  events: BrowserEvents;
  saved: SavedLogins;
  flush(): Promise<void>;
}

export function markOwnersLogins(parts: Parts): void {
  const { profile, events } = parts;
  const { loginMarks: marks } = profile;
  listenWhileOpen(profile, events, 'page-event', (tab, { type }, site) => {
    if (type !== 'password' || tab.profile !== profile || !isOwnerTyping(tab)) return;
    for (const each of [site, tab.site].flatMap(sitesIn)) marks.mark(each);
  });
  profile.on('taken-over', (id) => {
    const tab = parts.tabs.named(id);
    const { takeover } = tab;
    const shown = new BoundedMap<string, true>(MAX_SITES);
    const noteSite = (each: Tab) => {
      if (each.takeover === takeover) for (const site of sitesIn(each.url)) shown.set(site, true);
    };
    noteSite(tab);
    events.on('answer', noteSite);
    const before = traces(parts, tab);
    const compare = async () => {
      const earlier = await before;
      await parts.flush();
      const later = await traces(parts, tab);
      for (const [trace, site] of later)
        if (!earlier.has(trace) && (shown.has(site) || sitesIn(tab.url).includes(site))) marks.mark(site);
    };
    takeover?.ended.addEventListener('abort', () => {
      events.off('answer', noteSite);
      marks.settled = Promise.allSettled([marks.settled, compare()]).then(() => {});
    });
  });
}

function sitesIn(address: string): string[] {
  return possibleOriginsOf(address).flatMap((each) => siteOf(each) ?? []);
}

/** Each cookie and stored item that may be a login, with its site: those that are saved, and those that the tab shows. */
async function traces({ saved, contextFor }: Parts, tab: Tab): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const add = ({ cookies, storage }: LoginData) => {
    for (const cookie of cookies.filter(mayHoldLogin))
      found.set(`${cookieKey(cookie)} ${cookie.value}`, registrableDomain(cookie.domain));
    for (const { origin, items } of storage)
      for (const item of items) if (namesLogin(item[0])) found.set(`${origin} ${item}`, siteOf(origin) ?? '');
  };
  saved.all().forEach(add);
  const look = async () => {
    const context = contextFor(tab, AbortSignal.timeout(LOOK_MS));
    const stored = await context.top.current.readStorage(MAX_STORAGE_CHARS);
    const cookies = await (tab.profile.backend?.cookieJar?.all() ?? cookiesOfPage(context));
    const items = storageItems.safeParse(stored?.items).data ?? [];
    add({ cookies, storage: [{ origin: webOriginOf(context.top.url)?.origin ?? '', items }] });
  };
  if (tab.isResponsive) await settlesWithin(tab.profile.calls.whileRunning(look), LOOK_MS);
  return found;
}
