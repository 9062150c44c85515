/** Adds what a file holds and the library lacks. */
import { SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { type ImportReport, ROOT_ID } from '../../protocol/owner/library.ts';
import * as rows from './bookmark-rows.ts';
import { tooDeepError } from './bookmark-rows.ts';
import type { Sql } from './database.ts';
import type { BookmarkFile } from './formats/index.ts';

const MAX_EXAMPLES = 20;

export function mergeBookmarks(sql: Sql, { format, items, isCutOff }: BookmarkFile): ImportReport {
  const report: ImportReport = { format, added: 0, foldersAdded: 0, alreadyThere: 0, skipped: 0, examples: [] };
  const before = rows.treeOf(sql);
  const bar = barIn(before);
  const barInFile = barIn(items);
  let room = rows.MAX_BOOKMARKS - rows.countAll(sql);
  const additions = new rows.BookmarkInserts(sql);

  const add = (parent: number, item: rows.Item) => {
    if (--room < 0) {
      throw new SetupError(`The library holds at most ${rows.MAX_BOOKMARKS} bookmarks; import a smaller file.`);
    }
    const id = additions.add(parent, { ...item, isBar: item === barInFile && !bar });
    report[item.url === null ? 'foldersAdded' : 'added']++;
    return id;
  };
  const mergeInto = (parent: number, stored: rows.StoredItem[], given: rows.Item[], depth: number) => {
    const take = matcher(stored);
    const known = new Map(given.flatMap((item) => (item.url === null ? [[item, take(item)] as const] : [])));
    const untaken = (item: rows.StoredItem) => item.url === null && !taken.has(item);
    const taken = new Set(known.values());
    const takeRenamed = renamedMatcher(stored.filter(untaken));
    for (const [item, same] of known) taken.add(known.set(item, same ?? takeRenamed(item)).get(item));
    // Browsers name their bars differently. The owner may also have made another folder the bar, so name and content go first.
    if (barInFile && depth === 0 && known.has(barInFile) && !known.get(barInFile) && bar && untaken(bar))
      known.set(barInFile, bar);
    for (const item of given) {
      if (item.url === null) {
        if (depth >= rows.MAX_DEPTH) throw tooDeepError();
        const same = known.get(item);
        mergeInto(same?.id ?? add(parent, item), same?.children ?? [], item.children, depth + 1);
        continue;
      }
      const url = rows.normalizeUrl(item.url);
      if (url === undefined || url.startsWith('place:')) {
        const example = { title: clip(rows.titleOf(item) || item.url, 100), reason: reasonFor(item.url) };
        if (report.skipped++ < MAX_EXAMPLES) report.examples.push(example);
      } else if (take({ ...item, url })) report.alreadyThere++;
      else add(parent, { ...item, url });
    }
  };
  mergeInto(ROOT_ID, before, items, 0);
  additions.save();
  return { ...report, ...(isCutOff && { isCutOff }) };
}

/** Pairs each stored entry with at most one in the file, so the file's own duplicates are imported exactly once. */
function matcher(stored: rows.StoredItem[]): (item: rows.Item) => rows.StoredItem | undefined {
  const keyOf = (item: rows.Item) => item.url ?? `/${rows.titleOf(item)}`;
  const unmatched = new Map<string, rows.StoredItem[]>();
  for (const item of stored.toReversed()) {
    const alike = unmatched.get(keyOf(item)) ?? [];
    alike.push(item);
    unmatched.set(keyOf(item), alike);
  }
  return (item) => unmatched.get(keyOf(item))?.pop();
}

/** A folder that no name in the file matches is the same one renamed, if each holds most of the other's addresses. */
function renamedMatcher(folders: rows.StoredItem[]): (folder: rows.Item) => rows.StoredItem | undefined {
  const addressesIn = ({ url, children }: rows.Item): string[] =>
    url === null ? children.flatMap(addressesIn) : [rows.normalizeUrl(url) ?? url];
  const sizes = new Map<rows.StoredItem, number>();
  let holders: Map<string, rows.StoredItem> | undefined;
  const index = () =>
    new Map(
      folders.flatMap((folder) => {
        const addresses = [...new Set(addressesIn(folder))];
        sizes.set(folder, addresses.length);
        return addresses.map((address) => [address, folder] as const);
      }),
    );
  return (folder) => {
    holders ??= index();
    const addresses = holders.size > 0 ? new Set(addressesIn(folder)) : new Set<string>();
    const shared = new Map<rows.StoredItem | undefined, number>();
    for (const address of addresses) shared.set(holders.get(address), (shared.get(holders.get(address)) ?? 0) + 1);
    const [same] =
      [...shared].find(
        ([other, count]) => other && count * 2 >= Math.max(addresses.size, sizes.get(other) ?? Infinity),
      ) ?? [];
    if (same) sizes.delete(same);
    return same;
  };
}

function barIn<Folder extends { isBar?: boolean; url: string | null; children: Folder[] }>(
  items: Folder[],
): Folder | undefined {
  return (
    items.find(({ isBar, url }) => isBar && url === null) ?? items.map(({ children }) => barIn(children)).find(Boolean)
  );
}

function reasonFor(url: string): string {
  if (url.startsWith('place:')) return 'a saved search that only Firefox can run';
  return url.trim() ? `its address is not valid (${clip(url, 60)})` : 'it has no address';
}
