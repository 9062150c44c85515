/** Each step takes the library from the version that is its index to the next. Add steps; never change one. */
export const MIGRATIONS = [
  `
  CREATE TABLE bookmarks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent INTEGER NOT NULL,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    url TEXT,
    added_at INTEGER,
    is_bar INTEGER NOT NULL DEFAULT 0,
    words TEXT NOT NULL
  );
  CREATE INDEX bookmarks_in_order ON bookmarks (parent, position);
  CREATE INDEX bookmarks_by_url ON bookmarks (url);
  CREATE UNIQUE INDEX bookmarks_bar ON bookmarks (is_bar) WHERE is_bar = 1;
  CREATE VIRTUAL TABLE bookmark_words USING fts5 (words, content = bookmarks, content_rowid = id, prefix = '1 2 3');
  CREATE TRIGGER bookmark_changed AFTER UPDATE OF words ON bookmarks BEGIN
    INSERT INTO bookmark_words (bookmark_words, rowid, words) VALUES ('delete', old.id, old.words);
    INSERT INTO bookmark_words (rowid, words) VALUES (new.id, new.words);
  END;
  CREATE TRIGGER bookmark_removed AFTER DELETE ON bookmarks BEGIN
    INSERT INTO bookmark_words (bookmark_words, rowid, words) VALUES ('delete', old.id, old.words);
  END;

  -- A page gets a new id with each visit, so that the index of words is in order of recency too.
  CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    title TEXT NOT NULL,
    visited_at INTEGER NOT NULL,
    visits INTEGER NOT NULL,
    words TEXT NOT NULL
  );
  CREATE INDEX history_by_origin ON history (origin);
  CREATE VIRTUAL TABLE history_words USING fts5 (words, content = history, content_rowid = id, prefix = '1 2 3');
  -- Otherwise a deleted page's words stay in the file until the index is next merged.
  INSERT INTO history_words (history_words, rank) VALUES ('secure-delete', 1);
  CREATE TRIGGER page_added AFTER INSERT ON history BEGIN
    INSERT INTO history_words (rowid, words) VALUES (new.id, new.words);
  END;
  CREATE TRIGGER page_changed AFTER UPDATE ON history BEGIN
    INSERT INTO history_words (history_words, rowid, words) VALUES ('delete', old.id, old.words);
    INSERT INTO history_words (rowid, words) VALUES (new.id, new.words);
  END;

  CREATE TABLE favicons (origin TEXT PRIMARY KEY, png_base64 TEXT NOT NULL, saved_at INTEGER NOT NULL);
  CREATE TABLE downloads (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    url TEXT NOT NULL,
    state TEXT NOT NULL,
    received INTEGER NOT NULL,
    total INTEGER,
    detail TEXT NOT NULL,
    started_at INTEGER NOT NULL
  );
  `,
];
