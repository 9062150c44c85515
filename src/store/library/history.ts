import { isWebUrl, parseUrl } from '../../common/address.ts';
import { maskUrls, maskVisitedUrl } from '../../common/redact.ts';
import { canOpen, type Range, type Slice, type Suggestion, type Visit } from '../../protocol/owner/library.ts';
import type { Database, Sql } from './database.ts';
import { copyRows, restoreRows } from './row-copies.ts';
import {
  cleanTitle,
  containsTerms,
  foldForSearch,
  isWithoutSpaces,
  prefixQuery,
  shortAddress,
  wordsOf,
} from './search-terms.ts';

const MAX_PAGES = 200_000;
const MAX_URL_CHARS = 4000;
const VISITS_BETWEEN_PRUNINGS = 500;
const MAX_SUGGESTIONS = 8;
/** Only the newest matches are ranked, so that one letter costs no more than a whole word. */
const CANDIDATES = 200;

export class History {
  private recorded = 0;

  constructor(
    private readonly database: Database,
    readonly isKept: boolean,
  ) {}

  record(address: string, title: string): void {
    const page = this.isKept && pageAt(address);
    if (!page) return;
    const at = Date.now();
    const prunes = this.recorded++ % VISITS_BETWEEN_PRUNINGS === 0;
    this.database.writeLater((sql) => {
      sql.run(
        `INSERT INTO history (url, origin, title, words, visited_at, visits) VALUES (?1, ?2, ?3, ?4, ?5, 1)
         ON CONFLICT (url) DO UPDATE SET id = (SELECT max(id) + 1 FROM history), visited_at = ?5, visits = visits + 1,
         title = iif(?3 = '', title, ?3), words = iif(?3 = '', words, ?4)`,
        ...[page.url, page.origin, ...titleAndWords(title, page.url), at],
      );
      if (prunes) removeWhere(sql, 'id <= (SELECT id FROM history ORDER BY id DESC LIMIT 1 OFFSET ?)', MAX_PAGES);
    });
  }

  /** For an address that a page has replaced with another, which makes no second visit. */
  withdraw(address: string): void {
    const page = this.isKept && pageAt(address);
    if (!page) return;
    this.database.writeLater((sql) => {
      removeWhere(sql, 'url = ? AND visits = 1', page.url);
      sql.run('UPDATE history SET visits = visits - 1 WHERE url = ?', page.url);
    });
  }

  retitle(address: string, title: string): void {
    const page = this.isKept && title && pageAt(address);
    if (!page) return;
    this.database.writeLater((sql) =>
      sql.run('UPDATE history SET title = ?, words = ? WHERE url = ?', ...titleAndWords(title, page.url), page.url),
    );
  }

  has(address: string): boolean {
    return this.database.read((sql) => sql.all('SELECT 1 FROM history WHERE url = ?', address)).length > 0;
  }

  /** Newest first. `admits` rules on whole origins, before anything is counted. */
  search(query: string, range: Range, admits?: (origin: string) => boolean): Slice<Visit> {
    const [condition, terms] = containsTerms(query);
    return this.database.read((sql) => {
      const origins = admits ? sql.all<{ origin: string }>('SELECT DISTINCT origin FROM history') : [];
      const hidden = origins.map(({ origin }) => origin).filter((origin) => !admits?.(origin));
      return sql.slice(
        `SELECT url, title, visited_at AS visitedAt, visits FROM history
         WHERE ${condition} AND origin NOT IN (SELECT value FROM json_each(?)) ORDER BY id DESC`,
        ...([range, ...terms, JSON.stringify(hidden)] as const),
      );
    });
  }

  /** For an address bar: addresses that start with the text, then bookmarks and pages that are often visited. */
  complete(text: string): Suggestion[] {
    const match = prefixQuery(text);
    if (!match) return [];
    // The index knows only the starts of words, and in such a script a whole title is one.
    const terms = isWithoutSpaces(text) ? containsTerms(text)[1] : undefined;
    const newest = (table: string, index: string) =>
      terms
        ? `id IN (SELECT id FROM ${table} WHERE NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE NOT instr(words, value)) ORDER BY id DESC LIMIT ?2)`
        : `id IN (SELECT rowid FROM ${index} WHERE ${index} MATCH ?1 ORDER BY rowid DESC LIMIT ?2)`;
    const candidates = this.database.read((sql) =>
      sql.all<{ url: string; title: string; visits: number; saved: number }>(
        `SELECT url, title, visits, max(saved) AS saved FROM (
           SELECT url, title, visits, 0 AS saved, id AS recency FROM history WHERE ${newest('history', 'history_words')}
           UNION ALL SELECT url, title, coalesce((SELECT visits FROM history WHERE url = bookmarks.url), 0), 1, 0
           FROM bookmarks WHERE ${newest('bookmarks', 'bookmark_words')} AND +url IS NOT NULL
         ) GROUP BY url ORDER BY recency DESC`,
        ...[terms ? JSON.stringify(terms) : match, CANDIDATES],
      ),
    );
    const typed = foldForSearch(shortAddress(text));
    const score = ({ url, visits, saved }: (typeof candidates)[number]) =>
      (shortAddress(url).toLowerCase().startsWith(typed) ? 10 : 0) + saved * 2 + Math.log2(visits + 1);
    return candidates
      .filter(({ url }) => canOpen(url))
      .sort((a, b) => score(b) - score(a))
      .slice(0, MAX_SUGGESTIONS)
      .map(({ url, title, saved }) => ({ url, title, isBookmark: saved === 1 }));
  }

  /** Each deletion gives the function that takes it back. */
  remove(url: string): () => void {
    const undo = this.undoFor('url = ?', url);
    this.erase((sql) => removeWhere(sql, 'url = ?', url));
    return undo;
  }

  clear(since: number): () => void {
    const undo = this.undoFor('visited_at >= ?', since);
    this.erase((sql) => {
      // Building the index anew is far quicker than taking many pages out of it.
      sql.run('DELETE FROM history WHERE visited_at >= ?', since);
      sql.run("INSERT INTO history_words (history_words) VALUES ('rebuild')");
    });
    return undo;
  }

  private undoFor(condition: string, value: string | number): () => void {
    const columns = ['url', 'origin', 'title', 'visited_at', 'visits', 'words'];
    const copy = this.database.read((sql) => copyRows(sql, 'history', [...columns, 'id'], condition, value));
    return () =>
      this.database.write((sql) => {
        restoreRows(sql, copy);
        // A page whose id a later visit has taken comes back under a new one.
        restoreRows(sql, { ...copy, columns });
      });
  }

  /** Also drops unused icons and empties the write-ahead log, since both would reveal the visits. */
  private erase(task: (sql: Sql) => void): void {
    this.database.write((sql) => {
      task(sql);
      sql.run(
        `DELETE FROM favicons WHERE NOT EXISTS (SELECT 1 FROM history WHERE origin = favicons.origin)
         AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE url >= favicons.origin || '/' AND url < favicons.origin || '0')`,
      );
    });
    this.database.read((sql) => sql.all('PRAGMA wal_checkpoint(TRUNCATE)'));
  }
}

function removeWhere(sql: Sql, condition: string, value: string | number): void {
  sql.run(
    `INSERT INTO history_words (history_words, rowid, words) SELECT 'delete', id, words FROM history WHERE ${condition}`,
    value,
  );
  sql.run(`DELETE FROM history WHERE ${condition}`, value);
}

function pageAt(address: string): { url: string; origin: string } | undefined {
  const url = address.length <= MAX_URL_CHARS ? parseUrl(address) : undefined;
  if (!url || !isWebUrl(url)) return undefined;
  return { url: maskVisitedUrl(Object.assign(url, { username: '', password: '' }).href), origin: url.origin };
}

/** Some pages take their address for a title. */
function titleAndWords(given: string, url: string): [title: string, words: string] {
  const title = maskUrls(cleanTitle(given));
  return [title, wordsOf(title, url)];
}
