/** Safari's `Bookmarks.plist`, binary or XML. */
import { parse } from 'plist';
import { messageOf, SetupError } from '../../../common/errors.ts';
import { clip } from '../../../common/text.ts';
import { type Item, MAX_BOOKMARKS, MAX_DEPTH, tooDeepError } from '../bookmark-rows.ts';
import { fieldsOf, listOf, textOf, timeOf, UNKNOWN_FORMAT } from './values.ts';

/** The names that Safari shows for its own folders. */
const OWN_FOLDERS = new Map([
  ['BookmarksBar', 'Favorites'],
  ['BookmarksMenu', 'Bookmarks Menu'],
  ['com.apple.ReadingList', 'Reading List'],
]);

export function readSafari(source: Buffer | string): Item[] {
  const root = fieldsOf(parsePlist(source));
  if (!('Children' in root || 'WebBookmarkType' in root)) throw new SetupError(UNKNOWN_FORMAT);
  // In a binary plist many folders can share one list, so a small file can stand for a huge tree.
  let room = MAX_BOOKMARKS;
  const itemsOf = (node: unknown, depth: number): Item[] => {
    if (depth > MAX_DEPTH) throw tooDeepError();
    if (--room < 0) throw new SetupError(`It holds more than ${MAX_BOOKMARKS} entries; import a smaller file.`);
    const { WebBookmarkType: type, Title, URLString, URIDictionary, Children, ReadingList, dateAdded } = fieldsOf(node);
    // A stand-in for the history.
    if (type === 'WebBookmarkTypeProxy') return [];
    const added = dateAdded ?? fieldsOf(ReadingList).DateAdded;
    const addedAt = added instanceof Date ? timeOf(added.getTime()) : null;
    if (type !== 'WebBookmarkTypeList' && !Array.isArray(Children)) {
      return [{ title: textOf(fieldsOf(URIDictionary).title ?? Title), url: textOf(URLString), addedAt, children: [] }];
    }
    const children = listOf(Children).flatMap((child) => itemsOf(child, depth + 1));
    const ownName = depth === 0 ? OWN_FOLDERS.get(textOf(Title)) : undefined;
    if (ownName && children.length === 0) return [];
    return [{ title: ownName ?? textOf(Title), url: null, addedAt, isBar: ownName === 'Favorites', children }];
  };
  return listOf(root.Children).flatMap((child) => itemsOf(child, 0));
}

function parsePlist(source: Buffer | string): unknown {
  // The XML reader prints the text that it stumbles on as it is, and has no setting to stop that.
  const { error: print, warn } = console;
  Object.assign(console, { error() {}, warn() {} });
  try {
    return parse(source);
  } catch (error) {
    throw new SetupError(
      `Its plist is broken (${clip(messageOf(error), 100)}); export the bookmarks from Safari instead.`,
    );
  } finally {
    Object.assign(console, { error: print, warn });
  }
}
