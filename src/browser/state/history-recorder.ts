/** Turns what is seen of tabs into history and favicons. */
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import type { PageVisit } from '../../protocol/window/messages.ts';
import type { Library } from '../../store/library/library.ts';
import { Queue } from '../../system/waiting.ts';
import type { CallScope } from '../core/call-scope.ts';
import type { BrowserEvents } from '../core/events.ts';
import type { Tab } from '../core/tab.ts';

/** The page's own requests go first. */
const ICON_DELAY_MS = 500;
const MAX_WAITING_ICONS = 20;

export class HistoryRecorder {
  private readonly last = new WeakMap<Tab, PageVisit>();
  /** Origins that were visited in this run and named no icon. */
  private readonly unnamed = new BoundedMap<string, true>(200);
  private readonly fetches = new Queue();
  private waitingIcons = 0;

  constructor(
    events: BrowserEvents,
    private readonly library: Pick<Library, 'history' | 'favicons'>,
    private readonly scope: () => CallScope,
    private readonly mask: (text: string) => string,
  ) {
    events.on('answer', (tab, page) => tab.profile.backend?.reports.pages || this.note(tab, page));
    events.on('tab-event', (tab, event) => {
      if (event.type === 'seen') this.note(tab, event);
      if (event.type === 'favicon') this.noteIcon(event.url, event.png);
    });
  }

  /** Called for every reply of a page, so it only compares and queues. */
  private note(tab: Tab, seen: PageVisit): void {
    const last = this.last.get(tab);
    const isNew = last?.doc !== seen.doc || last.url !== seen.url;
    if (!isNew && last.title === seen.title && last.icon === seen.icon) return;
    const url = parseUrl(seen.url);
    // Agents can search the history, and must learn nothing of a take-over.
    if (!url || !tab.isListed || tab.takeover) return;
    this.last.set(tab, seen);
    if (!isWebUrl(url)) return;
    const { history } = this.library;
    if (isNew && last?.doc === seen.doc && last.entry === seen.entry) history.withdraw(this.mask(last.url));
    history[isNew ? 'record' : 'retitle'](this.mask(seen.url), this.mask(seen.title));
    if (seen.icon) this.fetchIcon(url.origin, seen.icon);
    if (seen.icon === '') this.unnamed.set(url.origin, true);
    else this.unnamed.delete(url.origin);
  }

  /** An icon that the browser has loaded itself. */
  private noteIcon(page: string, base64: string): void {
    const url = parseUrl(page);
    const { favicons } = this.library;
    if (url && isWebUrl(url)) favicons.save(url.origin, Buffer.from(base64, 'base64')).catch(() => {});
  }

  /** Guessing at an icon's address costs a request, so that waits until the owner would see it. */
  wantIcons(origins: string[]): void {
    for (const origin of origins) if (this.unnamed.has(origin)) this.fetchIcon(origin, `${origin}/favicon.ico`);
  }

  private fetchIcon(origin: string, address: string): void {
    if (this.waitingIcons >= MAX_WAITING_ICONS) return;
    const { favicons } = this.library;
    const save = async () => {
      const scope = this.scope();
      if (scope.signal.aborted || !scope.policy.admits(origin) || !favicons.shouldFetch(origin)) return;
      const { fetchIcon } = await import('./fetch-icon.ts');
      await favicons.save(origin, await fetchIcon(address, scope));
    };
    this.waitingIcons++;
    setTimeout(async () => {
      // A site without a usable icon is shown with a plain one.
      await this.fetches.run(save).catch(() => {});
      this.waitingIcons--;
    }, ICON_DELAY_MS).unref();
  }
}
