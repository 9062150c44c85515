import { Bookmarks } from './bookmarks.ts';
import { Database } from './database.ts';
import { DownloadList } from './download-list.ts';
import { Favicons } from './favicons.ts';
import { History } from './history.ts';

export type Library = ReturnType<typeof openLibrary>;

/** Touches no file until something is read or written. An ephemeral one stores bookmarks and nothing else. */
export function openLibrary(path: string, warn: (message: string) => void, { ephemeral = false } = {}) {
  const database = new Database(path, warn);
  return {
    bookmarks: new Bookmarks(database),
    history: new History(database, !ephemeral),
    favicons: new Favicons(database, !ephemeral),
    downloads: new DownloadList(database, !ephemeral),
    close: () => database.close(),
  };
}
