import { useEffect, useState } from 'preact/hooks';
import type { BookmarksApi, DownloadsApi, HistoryApi } from '../protocol/owner/library.ts';
import { api } from './api.ts';

export const bookmarks = api<BookmarksApi>('bookmarks');
export const visits = api<HistoryApi>('history');
export const downloads = api<DownloadsApi>('downloads');

const CHANGED = 'bookmarks-changed';

export function noteBookmarksChanged(): void {
  dispatchEvent(new Event(CHANGED));
}

/** Counts up whenever this page has changed a bookmark. */
export function useBookmarksRevision(): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const count = () => setRevision((last) => last + 1);
    addEventListener(CHANGED, count);
    return () => removeEventListener(CHANGED, count);
  }, []);
  return revision;
}
