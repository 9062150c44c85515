import { useEffect, useState } from 'preact/hooks';
import type { BookmarksApi, DownloadsApi, HistoryApi } from '../protocol/owner/library.ts';
import { apiClient } from './api.ts';

export const bookmarksApi = apiClient<BookmarksApi>('bookmarks');
export const historyApi = apiClient<HistoryApi>('history');
export const downloadsApi = apiClient<DownloadsApi>('downloads');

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
