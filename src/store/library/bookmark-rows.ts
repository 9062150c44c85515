/** The statements that editing and importing bookmarks share. */
import { parseUrl } from '../../common/address.ts';
import { type Bookmark, TOP } from '../../common/library.ts';
import type { Sql } from './database.ts';
import { cleanTitle, wordsOf } from './words.ts';

export const MAX_BOOKMARKS = 200_000;
export const MAX_DEPTH = 50;
export const BAR_NAME = 'Bookmarks Bar';
const MAX_URL_CHARS = 65_536;

export const SELECT = `SELECT id, parent, title, url, added_at AS addedAt,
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

/** In the form in which the browser reports it, so that a page finds its bookmark. */
export function normalUrl(text: string): string | undefined {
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

/** Adds the row at the end of its folder. Call `indexFrom` afterwards. */
export function append(sql: Sql, parent: number, item: Omit<Item, 'children'>): number {
  const title = titleOf(item);
  return sql.run(
    `INSERT INTO bookmarks (parent, position, title, url, added_at, is_bar, words)
     VALUES (?1, (SELECT coalesce(max(position), 0) + 1 FROM bookmarks WHERE parent = ?1), ?2, ?3, ?4, ?5, ?6)`,
    ...[parent, title, item.url, item.addedAt, Number(item.isBar === true), wordsOf(title, item.url)],
  );
}

/** One statement for all new rows is several times as fast as a trigger for each. */
export function indexFrom(sql: Sql, firstId: number): void {
  sql.run('INSERT INTO bookmark_words (rowid, words) SELECT id, words FROM bookmarks WHERE id >= ?', firstId);
}

export function treeOf(sql: Sql, root: number): StoredItem[] {
  const rows = sql.all<Omit<Bookmark, 'size'> & { isBar: number }>(
    'SELECT id, parent, title, url, added_at AS addedAt, is_bar AS isBar FROM bookmarks ORDER BY parent, position',
  );
  const lists = new Map<number, StoredItem[]>([[TOP, []]]);
  for (const { id, url } of rows) if (url === null) lists.set(id, []);
  for (const { id, parent, title, url, addedAt, isBar } of rows) {
    lists.get(parent)?.push({ id, title, url, addedAt, isBar: isBar === 1, children: lists.get(id) ?? [] });
  }
  return lists.get(root) ?? [];
}
