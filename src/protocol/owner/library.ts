/** Bookmarks, history and downloads, as the daemon, the dashboard and the browser's own window speak of them. */
import type { Undoable } from './undo.ts';

/** The id of the top level, which is no folder of its own. */
export const ROOT_ID = 0;
export const MAX_IMPORT_BYTES = 100 * 1024 * 1024;
export const MAX_ICONS_PER_REQUEST = 200;

export interface Bookmark {
  id: number;
  parent: number;
  title: string;
  /** Null for a folder. */
  url: string | null;
  addedAt: number | null;
  /** In the results of a search: the path of the folder that it is in. */
  folder?: string;
  /** How many entries a folder holds directly. */
  size: number;
  /** 1 for the folder that the bookmarks bar shows. */
  isBar: number;
}

export interface FolderPath {
  id: number;
  path: string;
}

export interface Visit {
  url: string;
  title: string;
  visitedAt: number;
  visits: number;
}

export interface Suggestion {
  url: string;
  title: string;
  isBookmark: boolean;
}

export interface Download {
  id: string;
  name: string;
  url: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  received: number;
  /** Null where the size is not told. */
  total: number | null;
  /** The saved file, or why there is none. */
  detail: string;
  startedAt: number;
  /** Its file has been moved or deleted since. */
  isGone?: boolean;
}

export interface ImportReport {
  format: string;
  added: number;
  foldersAdded: number;
  alreadyThere: number;
  skipped: number;
  /** The first few of those skipped. */
  examples: { title: string; reason: string }[];
  /** The file ended too soon, so entries may be missing. */
  isCutOff?: true;
}

export interface Slice<Row> {
  rows: Row[];
  hasMore: boolean;
}

export interface Range {
  offset: number;
  limit: number;
}

type None = Record<string, never>;

export interface BookmarksApi {
  /** `trail` leads from the top level down to the folder. */
  list(body: Range & { folder: number | 'bar'; query: string }): Slice<Bookmark> & { trail: Bookmark[] };
  folders(body: None): FolderPath[];
  find(body: { url: string }): Bookmark | null;
  add(body: { parent: number | 'bar'; title: string; url: string | null }): Bookmark;
  edit(body: { id: number; parent: number; title: string; url: string | null }): Bookmark;
  /** One place up or down within its folder. */
  shift(body: { id: number; step: 1 | -1 }): void;
  /** How many entries a folder holds at any depth. */
  count(body: { id: number }): number;
  useAsBar(body: { id: number }): void;
  remove(body: { id: number } & Undoable): void;
  /** A file comes in pieces, since a request's body is limited. The last one imports it. */
  import(body: { upload: string; offset: number; base64: string; isLast: boolean }): ImportReport | null;
  export(body: None): string;
}

export interface HistoryApi {
  list(body: Range & { query: string }): Slice<Visit> & { isKept: boolean };
  remove(body: { url: string } & Undoable): void;
  clear(body: { since: number } & Undoable): void;
  complete(body: { text: string }): Suggestion[];
  /** A `data:` URL of a PNG for each origin that has one cached. */
  icons(body: { origins: string[] }): Record<string, string>;
}

export interface DownloadsApi {
  list(body: Range): Slice<Download>;
  cancel(body: { id: string }): void;
  /** Forgets one record, or all. The files stay. */
  forget(body: { id?: string | undefined } & Undoable): void;
}

/** Bookmarklets and `data:` documents are kept, and exported again, but never opened. Nor is a masked address. */
export function canOpen(url: string): boolean {
  return !/^(javascript|vbscript|data):|[=/]\*{3}([&#;/@]|$)/i.test(url);
}
