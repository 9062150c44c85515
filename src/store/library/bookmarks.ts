import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import {
  type Bookmark,
  type FolderPath,
  type ImportReport,
  type Range,
  ROOT_ID,
} from '../../protocol/owner/library.ts';
import { mergeBookmarks } from './bookmark-merge.ts';
import * as rows from './bookmark-rows.ts';
import type { Database, Sql } from './database.ts';
import type { BookmarkFile } from './formats/index.ts';
import { copyRows, restoreRows } from './row-copies.ts';
import { cleanTitle, containsTerms, foldForSearch, wordsOf } from './search-terms.ts';

const { SELECT } = rows;
const WITH_DESCENDANTS = `WITH RECURSIVE inside (id, depth) AS
  (SELECT id, url IS NULL FROM bookmarks WHERE id = ?
   UNION ALL SELECT bookmarks.id, depth + (url IS NULL) FROM bookmarks JOIN inside ON parent = inside.id)`;

type Fields = Pick<Bookmark, 'title' | 'url'>;

export class Bookmarks {
  private changes = 0;
  /** Those that were put back while their folder was deleted, each with that folder. It may yet be put back too. */
  private readonly orphans = new BoundedMap<number, number>(100);

  constructor(private readonly database: Database) {}

  /** Differs once this process has changed a bookmark, or another has written anything. */
  get revision(): string {
    return this.database.exists ? `${this.changes} ${this.database.read((sql) => sql.pragma('data_version'))}` : '';
  }

  tree(): rows.StoredItem[] {
    return this.database.read(rows.treeOf);
  }

  /** `use` takes as many of a folder's entries as it needs, in reading order. */
  walk<Result>(folder: number, recursive: boolean, use: (entries: Iterable<rows.WalkedItem>) => Result): Result {
    return this.database.read((sql) => use(rows.walk(sql, folder, recursive)));
  }

  /** A folder's entries or, with a query, the matches in all folders. */
  list({ folder, query, ...range }: Range & { folder: number | 'bar'; query: string }) {
    return this.database.read((sql) => {
      const id = folder === 'bar' ? rows.barOf(sql)?.id : folder;
      if (id === undefined) return { rows: [], hasMore: false, trail: [] };
      const [condition, values] = query.trim() ? containsTerms(query) : ['parent = ?', [id]];
      const slice = sql.slice<Bookmark>(`${SELECT} WHERE ${condition} ORDER BY parent, position`, range, ...values);
      const placed = (row: Bookmark) => ({
        ...row,
        folder: ancestorsOf(sql, row.parent)
          .map(({ title }) => title)
          .join(' / '),
      });
      return { ...slice, rows: query.trim() ? slice.rows.map(placed) : slice.rows, trail: ancestorsOf(sql, id) };
    });
  }

  folders(): FolderPath[] {
    return this.database.read(folderPaths);
  }

  /** By its id, its path, or a name that only one folder has. */
  folderNamed(name: string): FolderPath {
    const found = findFolder(name ? this.folders() : [], name);
    if (found) return found;
    throw new ToolError(
      'not_found',
      `There is no bookmark folder ${quote(clip(name, 100))}. List the bookmarks to see them.`,
    );
  }

  find(url: string): Bookmark | undefined {
    return this.database.read((sql) => sql.first(`${SELECT} WHERE url = ? LIMIT 1`, rows.normalizeUrl(url) ?? ''));
  }

  add(parent: number | 'bar', fields: Fields): Bookmark {
    return this.change((sql) => {
      const bar = () => rows.barOf(sql) ?? insert(sql, ROOT_ID, { title: rows.BAR_NAME, url: null }, true);
      return insert(sql, parent === 'bar' ? bar().id : parent, fields);
    });
  }

  /** Adds a bookmark under a folder path, making the missing folders. Returns the existing bookmark if there is one. */
  addAtPath(path: string, fields: Fields & { url: string }): Bookmark {
    return this.change((sql) => {
      const parent = findFolder(folderPaths(sql), path)?.id ?? makePath(sql, path);
      const known = sql.first<Bookmark>(`${SELECT} WHERE url = ? AND parent = ?`, validated(fields).url, parent);
      return known ?? insert(sql, parent, fields);
    });
  }

  edit({ id, parent, ...given }: Fields & { id: number; parent: number }): Bookmark {
    return this.change((sql) => {
      const before = rowOf(sql, id);
      const { title, url } = validated({ ...given, url: before.url === null ? null : (given.url ?? before.url) });
      sql.run('UPDATE bookmarks SET title = ?, url = ?, words = ? WHERE id = ?', title, url, wordsOf(title, url), id);
      if (parent === before.parent) return rowOf(sql, id);
      const trail = ancestorsOf(sql, parent);
      if (trail.some((folder) => folder.id === id)) throw invalid('A folder cannot go inside itself. Choose another.');
      const inside = sql.first<{ depth: number }>(`${WITH_DESCENDANTS} SELECT max(depth) AS depth FROM inside`, id);
      refuseDepth(trail.length + (inside?.depth ?? 0));
      sql.run(
        `UPDATE bookmarks SET parent = ?1,
         position = (SELECT coalesce(max(position), 0) + 1 FROM bookmarks WHERE parent = ?1) WHERE id = ?2`,
        ...[parent, id],
      );
      return rowOf(sql, id);
    });
  }

  shift(id: number, step: 1 | -1): void {
    this.change((sql) => {
      const [side, order] = step > 0 ? ['>=', 'ASC'] : ['<=', 'DESC'];
      const [own, next] = sql.all<{ id: number; position: number }>(
        `SELECT id, position FROM bookmarks WHERE parent = ?
         AND position ${side} (SELECT position FROM bookmarks WHERE id = ?) ORDER BY position ${order} LIMIT 2`,
        ...[rowOf(sql, id).parent, id],
      );
      if (!own || !next) return;
      sql.run('UPDATE bookmarks SET position = ? WHERE id = ?', next.position, own.id);
      sql.run('UPDATE bookmarks SET position = ? WHERE id = ?', own.position, next.id);
    });
  }

  countIn(id: number, recursive = true): number {
    return this.database.read((sql) => rows.countBelow(sql, id, recursive));
  }

  useAsBar(id: number): void {
    this.change((sql) => {
      if (rowOf(sql, id).url !== null) throw invalid('That is a bookmark, not a folder. Choose a folder.');
      sql.run('UPDATE bookmarks SET is_bar = 0 WHERE is_bar = 1');
      sql.run('UPDATE bookmarks SET is_bar = 1 WHERE id = ?', id);
    });
  }

  /** Gives the function that puts it back in its place, with all that it held. */
  remove(id: number): () => void {
    const { parent } = this.database.read((sql) => rowOf(sql, id));
    const isInside = `id IN (${WITH_DESCENDANTS} SELECT id FROM inside)`;
    const { copy, barId } = this.change((sql) => {
      const columns = ['id', 'parent', 'position', 'title', 'url', 'added_at', 'words'];
      const before = { copy: copyRows(sql, 'bookmarks', columns, isInside, id), barId: rows.barOf(sql)?.id ?? null };
      sql.run(`DELETE FROM bookmarks WHERE ${isInside}`, id);
      return before;
    });
    return () =>
      this.change((sql) => {
        restoreRows(sql, copy);
        sql.run(`INSERT INTO bookmark_words (rowid, words) SELECT id, words FROM bookmarks WHERE ${isInside}`, id);
        if (!rows.barOf(sql)) sql.run('UPDATE bookmarks SET is_bar = 1 WHERE id = ?', barId);
        const exists = (folder: number) =>
          folder === ROOT_ID || sql.first('SELECT 1 FROM bookmarks WHERE id = ?', folder);
        const move = (entry: number, from: number, to: number) =>
          sql.run('UPDATE bookmarks SET parent = ? WHERE id = ? AND parent = ?', to, entry, from);
        if (!exists(parent)) {
          move(id, parent, ROOT_ID);
          this.orphans.set(id, parent);
        }
        for (const [orphan, folder] of this.orphans)
          if (exists(folder) && this.orphans.delete(orphan)) move(orphan, ROOT_ID, folder);
      });
  }

  import(file: BookmarkFile): ImportReport {
    return this.change((sql) => mergeBookmarks(sql, file));
  }

  private change<Result>(task: (sql: Sql) => Result): Result {
    this.changes++;
    return this.database.write(task);
  }
}

function invalid(message: string): ToolError {
  return new ToolError('invalid_argument', message);
}

function refuseDepth(depth: number): void {
  if (depth > rows.MAX_DEPTH) throw invalid(`Folders nest at most ${rows.MAX_DEPTH} deep. Choose one higher up.`);
}

function validated(fields: Fields): Fields {
  const url = fields.url === null ? null : rows.normalizeUrl(fields.url);
  if (url === undefined) throw invalid('That address is not valid, or too long. Give one such as https://example.com.');
  return { title: rows.titleOf(fields), url };
}

function rowOf(sql: Sql, id: number): Bookmark {
  const row = sql.first<Bookmark>(`${SELECT} WHERE id = ?`, id);
  if (!row) throw new ToolError('not_found', 'That bookmark or folder has been deleted. Choose another.');
  return row;
}

function ancestorsOf(sql: Sql, id: number): Bookmark[] {
  if (id === ROOT_ID) return [];
  const folder = rowOf(sql, id);
  if (folder.url !== null) throw invalid('That is a bookmark, not a folder. Choose a folder.');
  return [...ancestorsOf(sql, folder.parent), folder];
}

function insert(sql: Sql, parent: number, fields: Fields, isBar = false): Bookmark {
  refuseDepth(ancestorsOf(sql, parent).length + Number(fields.url === null));
  if (rows.countAll(sql) >= rows.MAX_BOOKMARKS)
    throw invalid(`The library holds ${rows.MAX_BOOKMARKS} bookmarks, which is the most. Delete some first.`);
  const additions = new rows.BookmarkInserts(sql);
  const id = additions.add(parent, { ...validated(fields), addedAt: Date.now(), isBar });
  additions.save();
  return rowOf(sql, id);
}

function folderPaths(sql: Sql): FolderPath[] {
  return sql.all(
    `WITH RECURSIVE ${rows.FOLDERS}, paths (id, path) AS (SELECT id, title FROM folders WHERE parent = ?
     UNION ALL SELECT folders.id, path || '/' || title FROM paths JOIN folders ON parent = paths.id)
     SELECT id, path FROM paths ORDER BY path COLLATE NOCASE`,
    ROOT_ID,
  );
}

function findFolder(folders: FolderPath[], name: string): FolderPath | undefined {
  const wanted = foldForSearch(cleanTitle(name));
  const path = wanted.replace(/^\/|\/$/g, '');
  if (!path) return { id: ROOT_ID, path: '' };
  const tests: ((folder: FolderPath) => boolean)[] = [
    ({ id }) => `b${id}` === wanted,
    (folder) => folder.path === name,
    (folder) => foldForSearch(folder.path) === path,
    (folder) => foldForSearch(folder.path).endsWith(`/${path}`),
  ];
  const found = tests.map((test) => folders.filter(test)).find((matches) => matches.length > 0) ?? [];
  if (found.length <= 1) return found[0];
  const choices = found.slice(0, 10).map(({ id, path }) => `b${id} ${quote(clip(path, 100))}`);
  throw new ToolError('ambiguous', `Several folders match: ${choices.join(', ')}. Give the id of one.`);
}

function makePath(sql: Sql, path: string): number {
  if (/^b\d+$/.test(path)) throw new ToolError('not_found', `No folder has the id ${clip(path, 20)}. Give a path.`);
  const step = (parent: number, title: string) => {
    const folders = sql.all<Bookmark>(`${SELECT} WHERE parent = ? AND +url IS NULL`, parent);
    const isBar = parent === ROOT_ID && foldForSearch(title) === foldForSearch(rows.BAR_NAME);
    const found =
      folders.find((folder) => foldForSearch(folder.title) === foldForSearch(title)) ??
      (isBar ? rows.barOf(sql) : undefined);
    return (found ?? insert(sql, parent, { title, url: null }, isBar)).id;
  };
  return path.split('/').map(cleanTitle).filter(Boolean).reduce(step, ROOT_ID);
}
