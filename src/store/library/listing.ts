/** The tree that `list_bookmarks` and `bookmarks list --json` print. */
import type { Range } from '../../protocol/owner/library.ts';
import type { StoredItem, WalkedItem } from './bookmark-rows.ts';

const MAX_COUNTED = 500;

type Listed =
  | { type: 'bookmark'; id: string; title: string; url: string }
  | { type: 'folder'; id: string; name: string; children?: Listed[] };

export function toListEntry({ id, title, url }: Pick<StoredItem, 'id' | 'title' | 'url'>): Listed {
  return url === null ? { type: 'folder', id: `b${id}`, name: title } : { type: 'bookmark', id: `b${id}`, title, url };
}

/** `entries` are in reading order, and each one's folders come before it. */
export function toTree(entries: Iterable<WalkedItem>, recursive = true): Listed[] {
  const tree: Listed[] = [];
  const lists = [tree];
  for (const entry of entries) {
    const children: Listed[] | undefined = entry.url === null && recursive ? [] : undefined;
    lists[entry.depth]?.push({ ...toListEntry(entry), ...(children && { children }) });
    if (children) lists[entry.depth + 1] = children;
  }
  return tree;
}

/**
 * The wanted entries of a range, after the folders around its first. `more` counts those that follow, up to a limit,
 * and `taken` all that were looked at.
 */
export function rangeOf(
  entries: Iterable<WalkedItem>,
  { offset, limit }: Range,
  isWanted: (entry: WalkedItem) => boolean,
) {
  const shown: WalkedItem[] = [];
  const around: WalkedItem[] = [];
  let [place, taken] = [0, 0];
  const more = () => Math.max(place - offset - limit, 0);
  for (const entry of entries) {
    if (more() === MAX_COUNTED) return { shown, more: MAX_COUNTED, taken, isCounted: false };
    taken++;
    if (!isWanted(entry)) continue;
    if (place < offset) around[entry.depth] = entry;
    if (place === offset) shown.push(...around.slice(0, entry.depth));
    if (place >= offset && place < offset + limit) shown.push(entry);
    place++;
  }
  return { shown, more: more(), taken, isCounted: true };
}
