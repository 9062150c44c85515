/** What the daemon and the browser's own window (`src/window`) say to each other: one JSON value a line, on a Unix socket. */
import type { Cookie } from '../../common/cookie.ts';
import type { Download, Suggestion } from '../owner/library.ts';
import type { DialogType, RequestEntry } from '../page/messages.ts';

/** The first line, from the daemon. */
export interface WindowSetup {
  /** Undefined to store nothing. */
  profile: string | undefined;
  /** Undefined for the default profile. Each profile has a window of its own. */
  profileName: string | undefined;
  isSandboxed: boolean;
  /** Nobody sees the window, and pages are not composited. */
  isHeadless: boolean;
  pageScript: string;
  zoomByHost: Record<string, number>;
}

/** The window's own id for a tab, since the window cannot know the driver's handle. */
export type ViewId = number;

/** A tab answers with its mark under the symbol of this name. */
export const VIEW_MARK = 'mcp-browser:view';

/** The variable that marks the processes of one browser, which the daemon ends with it. */
export const LAUNCH_MARK = 'STARTED_BY_MCP_BROWSER';

export interface ViewState {
  url: string;
  title: string;
  isLoading: boolean;
  canGo: { back: boolean; forward: boolean };
  zoom: number;
  /** The window's pixels to one CSS pixel: the zoom, times the desktop's text scale. */
  scale: number;
  /** A snapshot's pixels to one CSS pixel. */
  pixelRatio: number;
}

export type Region = 'viewport' | 'document';

export interface Pixels<Bytes = Uint8Array> {
  /** Raw RGBA. */
  bytes: Bytes;
  width: number;
  height: number;
}

export interface AgentAtWork {
  agent: string;
  isActing: boolean;
}

/** A top document as it stands now. */
export interface PageVisit {
  url: string;
  title: string;
  /** Differs after each load. */
  doc: string;
  /** Differs for each entry in the tab's history, and stays when a page only replaces its address. */
  entry: number;
  /** The address of its favicon: empty if it names none, and missing where the browser loads that itself. */
  icon?: string;
}

/** A bookmark, or with no `url` a folder. `png` is base64. */
export interface BarEntry {
  title: string;
  url: string | null;
  png: string | undefined;
  children: BarEntry[];
}

export type LibraryEvent =
  { type: 'address-typed'; text: string } | { type: 'bookmark-toggled'; url: string; title: string };

export interface WindowApi {
  views(): ViewId[];
  open(): ViewId;
  /** Leaves a mark in the page, by which the driver's handle for it can be told. */
  mark(view: ViewId, mark: string): void;
  bringToFront(view: ViewId): void;
  /** Keeps a tab drawing for a while, even behind another. */
  wake(view: ViewId): void;
  /** Shows who is at work in a tab. Null when the call has ended. */
  showAgent(view: ViewId, agentAtWork: AgentAtWork | null): void;
  close(view: ViewId): void;
  load(view: ViewId, url: string): void;
  /** The address that its document came from, whatever is being loaded. */
  shownAddress(view: ViewId): string;
  tell(text: string): void;
  /** Answers whether the owner pressed the button with this label. */
  offer(id: string, text: string, label: string, refusal: string): boolean;
  withdraw(id: string): void;
  present(): void;
  stepZoom(view: ViewId, direction: 1 | 0 | -1): void;
  resize(view: ViewId, width: number, height: number): void;
  setUserAgent(view: ViewId, userAgent: string | null): void;
  /** For documents to come. `json` is empty for none. */
  setOverrides(view: ViewId, json: string, isMocked: boolean): void;
  setZoom(view: ViewId, zoom: number): void;
  announceRecording(isRecording: boolean): void;
  answerDialog(view: ViewId, accepts: boolean, text: string | null): void;

  snapshot(view: ViewId, region: Region): Pixels;
  /** These two write the file at `path`. */
  print(view: ViewId, path: string): void;
  /** Answers once the file is whole. */
  saveDownload(download: number, path: string): void;
  cancelDownload(download: number): void;
  downloadProgress(download: number): Pick<Download, 'received' | 'total'>;

  showBookmarks(entries: BarEntry[]): void;
  /** The answer to `address-typed`. */
  suggest(text: string, entries: Suggestion[]): void;

  cookies(): Cookie[];
  setCookies(cookies: Cookie[]): void;
  setHttpLogin(origin: string, login: string): void;
  forgetSite(site: string): void;
}

export interface ShownDialog {
  type: DialogType;
  text: string;
  defaultText?: string | undefined;
}

/** How the top document's newest load stands. */
export interface LoadState {
  status?: number;
  asksForLogin?: boolean;
}

export type ViewEvent =
  | { type: 'opened'; opener: ViewId | undefined; isOwners: boolean }
  | { type: 'closed' }
  | { type: 'state'; state: ViewState }
  /** The owner brought it to the front. */
  | { type: 'chosen' }
  | ({ type: 'seen' } & PageVisit)
  /** Before any of it came. */
  | { type: 'download-failed'; url: string; why: string }
  | { type: 'favicon'; url: string; png: string }
  | { type: 'owner-input' }
  | { type: 'address-entered'; text: string }
  | { type: 'button-pressed'; button: 'back' | 'forward' | 'reload' | 'stop' }
  | { type: 'zoom-chosen'; host: string; zoom: number }
  | { type: 'load'; load: LoadState }
  | { type: 'dialog'; dialog: ShownDialog | null }
  | { type: 'request'; key: string; page: string; details: Partial<RequestEntry> }
  /** `events` is JSON text from the page, and is not trusted. */
  | { type: 'page-events'; page: string; events: string }
  | { type: 'files-chosen'; page: string; paths: string[] }
  | { type: 'external-link'; url: string }
  | { type: 'download'; download: number; name: string; hops: string[]; status: number };

export type WindowEvent =
  | (ViewEvent & { view: ViewId })
  | LibraryEvent
  | { type: 'cookies-changed' }
  | { type: 'download-wanted' | 'download-dropped'; download: number };

export interface WindowRequest {
  id: number;
  method: keyof WindowApi;
  args: unknown[];
}

export interface WindowAnswer {
  type: 'answer';
  id: number;
  value?: unknown;
  /** The value's `bytes` are left out of the line, and follow it as they are. */
  byteCount?: number;
  error?: string;
  isDiskFull?: boolean;
}

export type WindowMessage = WindowEvent | WindowAnswer;
