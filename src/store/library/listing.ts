/** The tree that `list_bookmarks` and `bookmarks list --json` print. */
import type { StoredItem } from './bookmark-rows.ts';

type Listed =
  | { type: 'bookmark'; id: string; title: string; url: string }
  | { type: 'folder'; id: string; name: string; children?: Listed[] };

export function toListEntry({ id, title, url }: Pick<StoredItem, 'id' | 'title' | 'url'>): Listed {
  return url === null ? { type: 'folder', id: `b${id}`, name: title } : { type: 'bookmark', id: `b${id}`, title, url };
}

/** Entries count in reading order. One within the range brings the folders around it along. */
export function listTree(items: StoredItem[], { recursive = true, offset = 0, limit = Number.POSITIVE_INFINITY } = {}) {
  let total = 0;
  const walk = (item: StoredItem): Listed[] => {
    const place = total++ - offset;
    const children = item.url === null && recursive ? item.children.flatMap(walk) : undefined;
    const isShown = (place >= 0 && place < limit) || children?.length;
    return isShown ? [{ ...toListEntry(item), ...(children && { children }) }] : [];
  };
  return { tree: items.flatMap(walk), total };
}
