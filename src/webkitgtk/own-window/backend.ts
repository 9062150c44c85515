import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import type { Backend, BackendListener, CookieJar, HeldDownload, OwnersWindow } from '../../engine/backend.ts';
import type { CommandOptions, TabBackend } from '../../engine/tab-backend.ts';
import type { LibraryEvent, ViewEvent, ViewId, WindowEvent } from '../../protocol/window/messages.ts';
import { poll, settlesWithin } from '../../system/waiting.ts';
import { WebDriverBackend } from '../../webdriver/backend.ts';
import type { DriverServer } from '../../webdriver/driver-server.ts';
import type { Session } from '../../webdriver/session.ts';
import type { WindowLink } from './link.ts';
import { OwnWindowTab, type WindowSide } from './tab.ts';
import { ViewMap } from './view-map.ts';

const MAX_KEPT_BACK = 2000;
const PAIRING_WAIT_MS = 3000;
/** Well within the time for which the window keeps a tab awake. */
const WAKE_AGAIN_MS = 10_000;
/** WebKit writes localStorage to disk about half a second after a change, and loses it if it is ended sooner. */
const STORAGE_COMMIT_MS = 700;

interface Options {
  /** Files that the window writes pass through this folder. */
  scratch: string;
  storesProfile: boolean;
  isHeadless: boolean;
}

/** Plain WebDriver, and on top of it what our own window can do and tell over its socket. */
export class OwnWindowBackend extends WebDriverBackend implements Backend, WindowSide {
  override readonly runsScriptEarly = true;
  override readonly reports = { tabs: true, pages: true, dialogs: true, requests: true } as const;
  readonly storedProfile: Backend['storedProfile'];
  readonly cookieJar: CookieJar = {
    all: () => this.link.call('cookies'),
    set: (cookies) => this.link.call('setCookies', cookies),
    onChange: (listener) => this.events.on('cookies', listener),
  };
  readonly ownersWindow: OwnersWindow = {
    onLibraryEvent: (listener) => this.events.on('library', listener),
    onDownloadWanted: (listener) => this.events.on('download-wanted', listener),
    showBookmarks: (entries) => this.link.call('showBookmarks', entries),
    suggest: (text, entries) => this.link.call('suggest', text, entries),
    bringToFront: async (handle) => this.link.call('bringToFront', await this.view(handle)),
    showAgent: async (handle, agent) => {
      const view = this.views.viewOf(handle);
      if (view) await this.link.call('showAgent', view, agent);
    },
    load: async (handle, url) => this.link.call('load', await this.view(handle), url),
    stepZoom: async (handle, direction) => this.link.call('stepZoom', await this.view(handle), direction),
    tell: (text) => this.link.call('tell', text),
    offer: (text, label, withdrawn, refusal = 'Dismiss') => {
      const id = randomUUID();
      withdrawn?.addEventListener('abort', () => void this.link.call('withdraw', id).catch(() => {}));
      return this.link.call('offer', id, text, label, refusal);
    },
    present: async () => !this.options.isHeadless && this.link.call('present').then(() => true),
  };
  private readonly events = new EventEmitter<{ cookies: []; library: [LibraryEvent]; 'download-wanted': [string] }>();
  private listener: BackendListener | undefined;
  private readonly views: ViewMap;
  /** The events of views that no `listTabs` has named yet. */
  private readonly keptBack = new Map<ViewId, ViewEvent[]>();
  private readonly facts = new Map<string, ReturnType<WindowSide['factsOf']>>();
  private readonly wokenAt = new Map<string, number>();
  private readonly downloads = new Map<number, HeldDownload>();
  private readonly closed = new BoundedMap<string, true>(200);
  /** A tab has closed that the driver's last list still had. */
  private hasClosed = false;
  private isListingDue = false;

  constructor(
    session: Session,
    server: DriverServer,
    readonly link: WindowLink,
    private readonly options: Options,
  ) {
    super(session, server);
    this.views = new ViewMap(link, session);
    this.storedProfile = options.storesProfile ? { forget: (site) => link.call('forgetSite', site) } : undefined;
    session.learnOfDialogsFrom((handle) => this.factsOf(handle).dialog !== undefined);
  }

  override get capturesHiddenTabs(): boolean {
    return true;
  }

  override get mayHaveOtherTabs(): boolean {
    return this.keptBack.size > 0 || this.hasClosed || !this.listing.isIdle;
  }

  override tab(handle: string, options?: CommandOptions): TabBackend {
    return new OwnWindowTab(this, handle, options);
  }

  override listTabs(takeIn: (handles: string[]) => void): Promise<void> {
    return this.listing.run(async () => {
      const handles = await this.handles();
      takeIn(handles);
      this.hasClosed = handles.some((handle) => this.closed.has(handle));
      await this.views.pair(handles);
      for (const view of this.keptBack.keys()) this.deliverKeptBack(view);
    });
  }

  /** Needs no other tab that answers. */
  override openTab(takeIn: (handle: string) => void): Promise<void> {
    return this.listing.run(async () => {
      const view = await this.link.call('open');
      const find = async () => {
        await this.views.pair(await this.handles());
        return this.views.handleOf(view);
      };
      const handle = await poll(find, PAIRING_WAIT_MS);
      if (!handle) throw new ToolError('timeout', 'The new tab did not open in time. Try again.');
      takeIn(handle);
      this.deliverKeptBack(view);
      this.server.noteProcessTree();
    });
  }

  override listen(listener: BackendListener): void {
    this.listener = listener;
  }

  heldDownloads(): HeldDownload[] {
    return [...this.downloads.values()];
  }

  setHttpLogin(origin: string, login: string): Promise<void> {
    return this.link.call('setHttpLogin', origin, login);
  }

  announceRecording(isRecording: boolean): Promise<void> {
    return this.link.call('announceRecording', isRecording);
  }

  async view(handle: string): Promise<ViewId> {
    if (!this.isPaired(handle)) this.askForListing();
    const view = await poll(() => this.views.viewOf(handle), PAIRING_WAIT_MS);
    if (view) return view;
    throw new ToolError('not_found', 'That tab has closed, or its page has not answered yet. See list_tabs.');
  }

  isPaired(handle: string): boolean {
    return this.views.viewOf(handle) !== undefined;
  }

  factsOf(handle: string): ReturnType<WindowSide['factsOf']> {
    return this.facts.get(handle) ?? {};
  }

  async wake(handle: string): Promise<void> {
    const view = this.views.viewOf(handle);
    if (!view || Date.now() - (this.wokenAt.get(handle) ?? 0) < WAKE_AGAIN_MS) return;
    this.wokenAt.set(handle, Date.now());
    // If the tab has just closed, the command that follows says so.
    await this.link.call('wake', view).catch(() => {});
  }

  override async stop(): Promise<void> {
    if (this.options.storesProfile) await settlesWithin(this.ended, STORAGE_COMMIT_MS);
    // The window is the daemon's own child, so there is no session to wait for.
    await super.stop(0);
  }

  scratchPath(): string {
    return join(this.options.scratch, randomUUID());
  }

  takeIn(event: WindowEvent): void {
    if (event.type === 'cookies-changed') this.events.emit('cookies');
    else if (event.type === 'download-dropped') this.downloads.delete(event.download);
    else if ('view' in event) this.takeInFromView(event.view, event);
    else if ('download' in event) this.events.emit('download-wanted', String(event.download));
    else this.events.emit('library', event);
  }

  private takeInFromView(view: ViewId, event: ViewEvent): void {
    const handle = this.views.handleOf(view);
    if (event.type === 'closed') {
      this.hasClosed = true;
      if (handle) this.closed.set(handle, true);
      this.views.remove(view);
      this.keptBack.delete(view);
      for (const known of [this.facts, this.wokenAt]) known.delete(handle ?? '');
      this.askForListing();
    } else if (handle && !this.keptBack.has(view)) this.deliver(handle, event);
    else {
      const events = this.keptBack.get(view) ?? [];
      if (events.length < MAX_KEPT_BACK) events.push(event);
      this.keptBack.set(view, events);
      if (event.type !== 'request') this.askForListing();
    }
  }

  /** A burst of events asks once, after the listing or opening that is under way. */
  private askForListing(): void {
    if (this.isListingDue) return;
    this.isListingDue = true;
    void this.listing.drained().then(() => {
      this.isListingDue = false;
      this.listener?.onTabsChanged();
    });
  }

  private deliverKeptBack(view: ViewId): void {
    const [handle, events = []] = [this.views.handleOf(view), this.keptBack.get(view)];
    if (handle && this.keptBack.delete(view)) for (const event of events) this.deliver(handle, event);
  }

  private deliver(handle: string, event: ViewEvent): void {
    if (event.type === 'dialog') this.facts.set(handle, { ...this.factsOf(handle), dialog: event.dialog ?? undefined });
    if (event.type === 'state') this.facts.set(handle, { ...this.factsOf(handle), scale: event.state.scale });
    // The owner may have closed the window, which the next command must bring back.
    if (event.type === 'owner-input') this.wokenAt.clear();
    if (event.type === 'download') this.hold(handle, event);
    else if (event.type === 'opened')
      this.listener?.onTabEvent(handle, { ...event, opener: this.views.handleOf(event.opener) });
    else if (event.type !== 'closed') this.listener?.onTabEvent(handle, event);
  }

  private hold(handle: string, { download, name, hops, status }: Extract<ViewEvent, { type: 'download' }>): void {
    const path = this.scratchPath();
    this.downloads.set(download, {
      id: String(download),
      name,
      handle,
      hops,
      status,
      finish: () => this.link.call('saveDownload', download, path).then(() => path),
      progress: () => this.link.call('downloadProgress', download),
      discard: async () => {
        await this.link.call('cancelDownload', download).catch(() => {});
        await rm(path, { force: true });
      },
    });
  }
}
