/** What an engine can do beyond plain WebDriver. Code asks whether an ability is there, never which engine it is on. */

import type { HeldDownloads } from '../browser/navigation/held-downloads.ts';
import type { Cookie } from '../common/cookie.ts';
import type { Suggestion } from '../protocol/owner/library.ts';
import type {
  AgentAtWork,
  BarEntry,
  LibraryEvent,
  Region,
  ShownDialog,
  ViewEvent,
} from '../protocol/window/messages.ts';
import type { Size } from '../system/images.ts';

/** Tabs are named by the driver's window handle. */
export interface Abilities {
  /** The page script is in every frame before the page's own, and hands over what it gathers by itself. */
  earlyScript?: true;
  /** Every request is reported, with its status or its error. */
  networkEvents?: true;
  tabStrip?: TabStrip;
  libraryBars?: LibraryBars;
  dialogs?: Dialogs;
  cookieJar?: CookieJar;
  /** Storage and caches outlast the session by themselves. Cookies don't: the saved logins hold them, encrypted. */
  storedProfile?: StoredProfile;
  /** Where it is missing, downloads stall the session or stay on another machine. */
  downloads?: HeldDownloads;
  /** A PDF with real text and vector graphics. */
  print?(handle: string): Promise<Buffer>;
  /** A PNG, painted for the occasion, so never a stale frame. */
  snapshot?(handle: string, region: Region): Promise<Buffer>;
  /** For the header and for scripts. Null goes back to the engine's own. */
  setUserAgent?(handle: string, userAgent: string | null): Promise<void>;
  /** Answers that origin's login prompts from now on. `login` is `user:password`. */
  setHttpLogin?(origin: string, login: string): Promise<void>;
  setZoom?(handle: string, zoom: number): Promise<void>;
  /** Tells each document from now on, as it begins, whether to report a person's steps. */
  announceRecording?(isRecording: boolean): Promise<void>;
}

export type TabEvent =
  | { type: 'opened'; opener: string | undefined; isOwners: boolean }
  | Exclude<ViewEvent, { type: 'opened' | 'closed' | 'download' }>;

export interface TabListener {
  onTabEvent(handle: string, event: TabEvent): void;
  /** A window has come or gone that the driver should be asked about. */
  onWindowsChanged(): void;
  /** The owner wants a download that no call has claimed. */
  onDownloadWanted(id: string): void;
}

/** Tabs in one window, which its owner uses too. */
export interface TabStrip {
  listen(listener: TabListener): void;
  /** Call with each list of the driver's windows. Events of a tab are kept back until its handle is known. */
  identify(handles: string[]): Promise<void>;
  /** Whether the last such list still holds. */
  isIdentified(): boolean;
  /** Gives the handle of a new, blank tab. */
  open(): Promise<string>;
  bringToFront(handle: string): Promise<void>;
  /** Call before each command: a tab behind another draws nothing unless it is kept awake. */
  wake(handle: string): Promise<void>;
  /** Shows the owner who is at work. Null ends it. */
  attend(handle: string, attendance: AgentAtWork | null): Promise<void>;
  resize(handle: string, size: Size): Promise<void>;
  /** These two work whatever the page is doing. */
  load(handle: string, url: string): Promise<void>;
  close(handle: string): Promise<void>;
  /** A passing message for the owner. */
  tell(text: string): Promise<void>;
  /** Whether the owner takes the offer, by the button with this label. */
  offer(text: string, label: string, withdrawn?: AbortSignal): Promise<boolean>;
  /** The owner's zoom, for the tab's host. */
  stepZoom(handle: string, direction: 1 | 0 | -1): Promise<void>;
  /** Shows the window in front of all others. False if nobody can see it. */
  present(): Promise<boolean>;
}

/** A bookmarks bar, and an address bar that completes. */
interface LibraryBars {
  listen(listener: (event: LibraryEvent) => void): void;
  showBookmarks(entries: BarEntry[]): Promise<void>;
  suggest(text: string, entries: Suggestion[]): Promise<void>;
}

/** Dialogs in any tab, not only in the driver's current one. */
export interface Dialogs {
  shownIn(handle: string): ShownDialog | undefined;
  answer(handle: string, accepts: boolean, text: string | undefined): Promise<void>;
}

/** Every site's cookies, with no page needed. */
export interface CookieJar {
  all(): Promise<Cookie[]>;
  /** One that has expired removes its namesake. */
  set(cookies: Cookie[]): Promise<void>;
  onChange(listener: () => void): void;
}

interface StoredProfile {
  /** Removes the storage and caches of a registrable domain. */
  forget(site: string): Promise<void>;
}
