import type { Cookie } from '../common/cookie.ts';
import type { Suggestion } from '../protocol/owner/library.ts';
import type { AgentAtWork, BarEntry, LibraryEvent, ViewEvent } from '../protocol/window/messages.ts';
import type { Progress } from '../store/library/download-list.ts';
import type { CommandOptions, TabBackend } from './tab-backend.ts';

/**
 * One running browser. It names each tab by a handle, which no other backend uses. A failed command throws a
 * `BackendError`. What a backend cannot do at all is an optional member that it leaves out.
 */
export interface Backend {
  readonly version: string;
  readonly isOnMac: boolean;
  /** If not, asking for a screenshot of a hidden window would hang. */
  readonly capturesHiddenTabs: boolean;
  /** The page script is in every frame before the page's own, and hands over what it gathers by itself. */
  readonly runsScriptEarly: boolean;
  /** What the backend tells its listener unasked. The rest must be asked of each page. */
  readonly reports: { tabs?: true; pages?: true; dialogs?: true; requests?: true };
  /** Settles when the browser has ended. */
  readonly ended: Promise<void>;
  /** The browser has stopped answering, and only a restart helps. */
  readonly isStuck: boolean;
  /** No command is waiting or under way. */
  readonly isIdle: boolean;
  /** The tab that had the last command. Turning to another may raise its window, and move the focus. */
  readonly currentHandle: string | undefined;
  /** False only if the last `listTabs` is known to hold still. */
  readonly mayHaveOtherTabs: boolean;

  tab(handle: string, options?: CommandOptions): TabBackend;
  /** A quick look, which also shows whether the browser lives. */
  handles(): Promise<string[]>;
  /** No tab is being opened while `takeIn` runs, so a handle that it doesn't know is a popup or the owner's. */
  listTabs(takeIn: (handles: string[]) => void): Promise<void>;
  /** Opens a blank tab. A backend that can do so only from within another tab has `viaTab` choose one. */
  openTab(
    takeIn: (handle: string) => void,
    viaTab: (open: (other: TabBackend) => Promise<void>) => Promise<void>,
  ): Promise<void>;
  listen(listener: BackendListener): void;
  /** Housekeeping, called every few seconds. */
  tidy(unclaimed: HeldDownload[]): void;
  stop(): Promise<void>;

  /** Where this is missing, downloads stall the browser or stay on another machine. */
  heldDownloads?(): HeldDownload[];
  cookieJar?: CookieJar;
  /** Storage and caches outlast the browser by themselves. Cookies don't: the saved logins hold them, encrypted. */
  storedProfile?: { forget(registrableDomain: string): Promise<void> } | undefined;
  ownersWindow?: OwnersWindow;
  /** Makes the browser the active app. Gives the way back, or undefined if that failed. */
  bringForward?(): Promise<(() => Promise<unknown>) | undefined>;
  /** To the app that was in front before the session began. False if the system refused, and undefined if none is known. */
  giveFocusBack?(): Promise<boolean | undefined>;
  /** Looks sooner whether a dialog is what keeps a command from its answer. */
  expectStallsBehindDialogs?(): void;
  /** Answers that origin's login prompts from now on. `login` is `user:password`. */
  setHttpLogin?(origin: string, login: string): Promise<void>;
  /** Tells each document from now on, as it begins, whether to report a person's steps. */
  announceRecording?(isRecording: boolean): Promise<void>;
}

export type TabEvent =
  | { type: 'opened'; opener: string | undefined; isOwners: boolean }
  | Exclude<ViewEvent, { type: 'opened' | 'closed' | 'download' }>;

export interface BackendListener {
  onTabEvent(handle: string, event: TabEvent): void;
  /** A tab has come or gone. A new tab's events are kept back until `listTabs` has named it. */
  onTabsChanged(): void;
}

/** A download that the browser began by itself. It reaches the downloads folder only if the policy allows. */
export interface HeldDownload {
  id: string;
  /** The name that the site suggests. */
  name: string;
  /** The tab that began it, and the addresses that it went through, where the backend knows. */
  handle?: string;
  hops?: string[];
  status?: number;
  /** Lets it arrive, and gives the path of the whole file. */
  finish(signal: AbortSignal): Promise<string>;
  progress(): Promise<Progress>;
  discard(): Promise<void>;
}

/** Every site's cookies, with no page needed. */
export interface CookieJar {
  all(): Promise<Cookie[]>;
  /** A cookie that has expired removes its namesake. */
  set(cookies: Cookie[]): Promise<void>;
  onChange(listener: () => void): void;
}

/** A window with tabs and bars, in which the owner browses too. */
export interface OwnersWindow {
  onLibraryEvent(listener: (event: LibraryEvent) => void): void;
  /** The owner wants a download that no call has claimed. */
  onDownloadWanted(listener: (id: string) => void): void;
  showBookmarks(entries: BarEntry[]): Promise<void>;
  suggest(text: string, entries: Suggestion[]): Promise<void>;
  bringToFront(handle: string): Promise<void>;
  /** Shows who is at work in a tab. Null ends it. */
  showAgent(handle: string, agent: AgentAtWork | null): Promise<void>;
  /** Works whatever the page is doing. */
  load(handle: string, url: string): Promise<void>;
  /** Changes the owner's zoom for the tab's host. */
  stepZoom(handle: string, direction: 1 | 0 | -1): Promise<void>;
  /** Shows a passing message. */
  tell(text: string): Promise<void>;
  /** Whether the owner takes the offer, by the button with this label. `refusal` labels the other. */
  offer(text: string, label: string, withdrawn?: AbortSignal, refusal?: string): Promise<boolean>;
  /** Raises the window above all others. False if nobody can see it. */
  present(): Promise<boolean>;
}
