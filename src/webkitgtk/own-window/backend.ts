/** Turns what the browser's own window can do and tell into abilities. */

import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { HeldDownload } from '../../browser/navigation/held-downloads.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import type { Abilities, TabListener, TabStrip } from '../../engine/backend.ts';
import type { LibraryEvent, ShownDialog, ViewEvent, ViewId, WindowEvent } from '../../protocol/window/messages.ts';
import { toPng } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import type { Session } from '../../webdriver/session.ts';
import type { WindowLink } from './link.ts';
import { ViewMap } from './view-map.ts';

const MAX_KEPT_BACK = 2000;
const IDENTIFY_WAIT_MS = 3000;
/** Well within the time for which the window keeps a tab awake. */
const WAKE_AGAIN_MS = 10_000;

export class OwnWindow {
  private readonly map: ViewMap;
  private listener: TabListener | undefined;
  private onLibraryEvent: (event: LibraryEvent) => void = () => {};
  private readonly cookieListeners: (() => void)[] = [];
  private readonly keptBack = new Map<ViewId, ViewEvent[]>();
  private readonly dialogs = new Map<string, ShownDialog>();
  private readonly downloads = new Map<number, HeldDownload>();
  private readonly closed = new BoundedMap<string, true>(200);
  /** A tab has closed that the driver's last list still had. */
  private hasClosed = false;
  private readonly wokenAt = new Map<string, number>();

  /** Files that the window writes pass through the `scratch` folder. */
  constructor(
    private readonly link: WindowLink,
    private readonly options: { scratch: string; storesProfile: boolean; isHeadless: boolean },
  ) {
    this.map = new ViewMap(link);
    link.onEvent = (event) => this.takeIn(event);
  }

  abilities(session: Session): Abilities {
    const { link } = this;
    return {
      earlyScript: true,
      networkEvents: true,
      tabStrip: this.tabStrip(session),
      libraryBars: {
        listen: (listener) => {
          this.onLibraryEvent = listener;
        },
        showBookmarks: (entries) => link.call('showBookmarks', entries),
        suggest: (text, entries) => link.call('suggest', text, entries),
      },
      dialogs: {
        shownIn: (handle) => this.dialogs.get(handle),
        answer: async (handle, accepts, text) =>
          link.call('answerDialog', await this.view(handle), accepts, text ?? null),
      },
      cookieJar: {
        all: () => link.call('cookies'),
        set: (cookies) => link.call('setCookies', cookies),
        onChange: (listener) => this.cookieListeners.push(listener),
      },
      ...(this.options.storesProfile && { storedProfile: { forget: (site) => link.call('forgetSite', site) } }),
      downloads: { held: () => [...this.downloads.values()] },
      print: (handle) => this.print(handle),
      snapshot: async (handle, region) => {
        const { bytes, ...size } = await link.call('snapshot', await this.view(handle), region);
        return toPng(bytes, size);
      },
      setUserAgent: async (handle, userAgent) => link.call('setUserAgent', await this.view(handle), userAgent),
      setHttpLogin: (origin, login) => link.call('setHttpLogin', origin, login),
      setZoom: async (handle, zoom) => link.call('setZoom', await this.view(handle), zoom),
      announceRecording: (isRecording) => link.call('announceRecording', isRecording),
    };
  }

  private tabStrip(session: Session): TabStrip {
    const { link } = this;
    return {
      listen: (listener) => {
        this.listener = listener;
      },
      isIdentified: () => this.keptBack.size === 0 && !this.hasClosed,
      identify: async (handles) => {
        this.hasClosed = handles.some((handle) => this.closed.has(handle));
        await this.map.pair(handles, session);
        for (const [view, events] of this.keptBack) {
          const handle = this.map.handleOf(view);
          if (handle && this.keptBack.delete(view)) for (const event of events) this.deliver(handle, event);
        }
      },
      open: async () => {
        const view = await link.call('open');
        const find = async () => {
          await this.map.pair(await session.windowHandles(), session);
          return this.map.handleOf(view);
        };
        const handle = await poll(find, IDENTIFY_WAIT_MS);
        if (!handle) throw new ToolError('timeout', 'The new tab did not open in time. Try again.');
        return handle;
      },
      wake: async (handle) => {
        const view = this.map.viewOf(handle);
        if (!view || Date.now() - (this.wokenAt.get(handle) ?? 0) < WAKE_AGAIN_MS) return;
        this.wokenAt.set(handle, Date.now());
        // If the tab has just closed, the command that follows says so.
        await link.call('wake', view).catch(() => {});
      },
      bringToFront: async (handle) => link.call('bringToFront', await this.view(handle)),
      attend: async (handle, attendance) => {
        const view = this.map.viewOf(handle);
        if (view) await link.call('showAgent', view, attendance);
      },
      resize: async (handle, { width, height }) => link.call('resize', await this.view(handle), width, height),
      load: async (handle, url) => link.call('load', await this.view(handle), url),
      close: async (handle) => link.call('close', await this.view(handle)),
      offer: (text, label, withdrawn) => {
        const id = randomUUID();
        withdrawn?.addEventListener('abort', () => void link.call('withdraw', id).catch(() => {}));
        return link.call('offer', id, text, label);
      },
      stepZoom: async (handle, direction) => link.call('stepZoom', await this.view(handle), direction),
      present: async () => !this.options.isHeadless && link.call('present').then(() => true),
      tell: (text) => link.call('tell', text),
    };
  }

  private async view(handle: string): Promise<ViewId> {
    if (!this.map.viewOf(handle)) this.listener?.onWindowsChanged();
    const view = await poll(() => this.map.viewOf(handle), IDENTIFY_WAIT_MS);
    if (view) return view;
    throw new ToolError('not_found', 'That tab has closed, or its page has not answered yet. See list_tabs.');
  }

  private scratchPath(): string {
    return join(this.options.scratch, randomUUID());
  }

  private async print(handle: string): Promise<Buffer> {
    const path = this.scratchPath();
    try {
      await this.link.call('print', await this.view(handle), path);
      return await readFile(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  private takeIn(event: WindowEvent): void {
    if (event.type === 'cookies-changed') for (const listener of this.cookieListeners) listener();
    else if (event.type === 'download-dropped') this.downloads.delete(event.download);
    else if ('view' in event) this.takeInFromView(event.view, event);
    else if ('download' in event) this.listener?.onDownloadWanted(String(event.download));
    else this.onLibraryEvent(event);
  }

  private takeInFromView(view: ViewId, event: ViewEvent): void {
    const handle = this.map.handleOf(view);
    if (event.type === 'closed') {
      this.hasClosed = true;
      if (handle) this.closed.set(handle, true);
      this.map.remove(view);
      this.keptBack.delete(view);
      for (const facts of [this.dialogs, this.wokenAt]) facts.delete(handle ?? '');
      this.listener?.onWindowsChanged();
    } else if (handle && !this.keptBack.has(view)) this.deliver(handle, event);
    else {
      const events = this.keptBack.get(view) ?? [];
      if (events.length < MAX_KEPT_BACK) events.push(event);
      this.keptBack.set(view, events);
      if (event.type !== 'request') this.listener?.onWindowsChanged();
    }
  }

  private deliver(handle: string, event: ViewEvent): void {
    if (event.type === 'dialog' && event.dialog) this.dialogs.set(handle, event.dialog);
    else if (event.type === 'dialog') this.dialogs.delete(handle);
    // The owner may have closed the window, which the next command must bring back.
    if (event.type === 'owner-input') this.wokenAt.clear();
    if (event.type === 'download') this.hold(handle, event);
    else if (event.type === 'opened')
      this.listener?.onTabEvent(handle, { ...event, opener: this.map.handleOf(event.opener) });
    else if (event.type !== 'closed') this.listener?.onTabEvent(handle, event);
  }

  private hold(handle: string, { download, name, hops }: Extract<ViewEvent, { type: 'download' }>): void {
    const path = this.scratchPath();
    this.downloads.set(download, {
      id: String(download),
      name,
      handle,
      hops,
      finish: () => this.link.call('saveDownload', download, path).then(() => path),
      progress: () => this.link.call('downloadProgress', download),
      discard: async () => {
        await this.link.call('cancelDownload', download).catch(() => {});
        await rm(path, { force: true });
      },
    });
  }
}
