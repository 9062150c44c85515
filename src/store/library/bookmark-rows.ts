/** The statements that editing and importing bookmarks share. */
import { parseUrl } from '../../common/address.ts';
import { SetupError } from '../../common/errors.ts';
import { type Bookmark, ROOT_ID } from '../../protocol/owner/library.ts';
import type { Sql } from './database.ts';
import { cleanTitle, wordsOf } from './search-terms.ts';

export const MAX_BOOKMARKS = 200_000;
export const MAX_DEPTH = 50;
export const BAR_NAME = 'Bookmarks Bar';
const MAX_URL_CHARS = 65_536;
const ROWS_PER_FETCH = 200;

/** A table of the folders alone, so that walking them reads no bookmark. */
export const FOLDERS = `folders AS MATERIALIZED
  (SELECT id, parent, title FROM bookmarks INDEXED BY bookmarks_by_url WHERE url IS NULL)`;

export const SELECT = `SELECT id, parent, title, url, added_at AS addedAt, is_bar AS isBar,
  (SELECT count(*) FROM bookmarks AS inside WHERE inside.parent = bookmarks.id) AS size FROM bookmarks`;

/** A bookmark, or a folder with all that it holds. */
export interface Item {
  title: string;
  url: string | null;
  addedAt: number | null;
  isBar?: boolean;
  children: Item[];
}

export interface StoredItem extends Item {
  id: number;
  children: StoredItem[];
}

/** The URL as the browser reports it, so that a page finds its bookmark. */
export function normalizeUrl(text: string): string | undefined {
  const url = parseUrl(text)?.href;
  return url && url.length <= MAX_URL_CHARS ? url : undefined;
}

export function titleOf({ title, url }: Pick<Item, 'title' | 'url'>): string {
  return cleanTitle(title) || (url === null ? 'Untitled folder' : '');
}

export function barOf(sql: Sql): Bookmark | undefined {
  return sql.first(`${SELECT} WHERE is_bar = 1`);
}

export function countAll(sql: Sql): number {
  return sql.first<{ count: number }>('SELECT count(*) AS count FROM bookmarks')?.count ?? 0;
}

/** Gathers new rows, each for the end of its folder. One statement for all is several times as fast as one for each. */
export class BookmarkInserts {
  private readonly rows: unknown[][] = [];
  private readonly last: { id: number; position: number };

  constructor(private readonly sql: Sql) {
    this.last = sql.first(
      `SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'bookmarks'), 0) AS id,
       coalesce(max(position), 0) AS position FROM bookmarks`,
    ) ?? { id: 0, position: 0 };
  }

  /** Gives the id that the row will have. */
  add(parent: number, item: Omit<Item, 'children'>): number {
    const { url, addedAt, isBar = false } = item;
    const [title, place] = [titleOf(item), this.rows.length + 1];
    const id = this.last.id + place;
    this.rows.push([id, parent, this.last.position + place, title, url, addedAt, isBar, wordsOf(title, url)]);
    return id;
  }

  save(): void {
    this.sql.run(
      `INSERT INTO bookmarks (id, parent, position, title, url, added_at, is_bar, words)
       SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7
       FROM json_each(?)`,
      JSON.stringify(this.rows),
    );
    this.sql.run(
      'INSERT INTO bookmark_words (rowid, words) SELECT id, words FROM bookmarks WHERE id > ?',
      this.last.id,
    );
  }
}

export function treeOf(sql: Sql): StoredItem[] {
  const rows = sql.all<Omit<Bookmark, 'size'>>(
    'SELECT id, parent, title, url, added_at AS addedAt, is_bar AS isBar FROM bookmarks ORDER BY parent, position',
  );
  const lists = new Map<number, StoredItem[]>([[ROOT_ID, []]]);
  for (const { id, url } of rows) if (url === null) lists.set(id, []);
  for (const { id, parent, title, url, addedAt, isBar } of rows) {
    lists.get(parent)?.push({ id, title, url, addedAt, isBar: isBar === 1, children: lists.get(id) ?? [] });
  }
  return lists.get(ROOT_ID) ?? [];
}

/** A bookmark or a folder, and how many folders lie between it and where the walk began. */
export type WalkedItem = Pick<StoredItem, 'id' | 'title' | 'url'> & { depth: number };

/** A folder's entries in reading order, fetched as they are taken, so that a short listing reads little. */
export function* walk(sql: Sql, folder: number, recursive: boolean, depth = 0): Generator<WalkedItem> {
  for (let after = [Number.MIN_SAFE_INTEGER, 0]; ; ) {
    const rows = sql.all<Omit<WalkedItem, 'depth'> & { position: number }>(
      `SELECT id, title, url, position FROM bookmarks WHERE parent = ? AND (position, id) > (?, ?)
       ORDER BY position, id LIMIT ${ROWS_PER_FETCH}`,
      ...[folder, ...after],
    );
    for (const { id, title, url, position } of rows) {
      after = [position, id];
      yield { id, title, url, depth };
      if (url === null && recursive) yield* walk(sql, id, recursive, depth + 1);
    }
    if (rows.length < ROWS_PER_FETCH) return;
  }
}

/** How many entries `walk` would give. */
export function countBelow(sql: Sql, folder: number, recursive: boolean): number {
  if (recursive && folder === ROOT_ID) return countAll(sql);
  const found = sql.first<{ count: number }>(
    `WITH RECURSIVE ${FOLDERS}, inside (id) AS
     (SELECT ? UNION ALL SELECT folders.id FROM inside JOIN folders ON parent = inside.id WHERE ?)
     SELECT count(*) AS count FROM bookmarks WHERE parent IN inside`,
    ...[folder, Number(recursive)],
  );
  return found?.count ?? 0;
}

export function tooDeepError(): SetupError {
  return new SetupError(`Its folders nest more than ${MAX_DEPTH} deep; flatten them and export it again.`);
}
