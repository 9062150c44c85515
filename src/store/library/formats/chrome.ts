/** The `Bookmarks` file in a profile of Chrome and its relatives. */
import { messageOf, SetupError } from '../../../common/errors.ts';
import { type Item, MAX_DEPTH, tooDeepError } from '../bookmark-rows.ts';
import { fieldsOf, listOf, textOf, timeOf, UNKNOWN_FORMAT } from './values.ts';

/** Chrome counts microseconds from 1601. */
const MS_FROM_1601_TO_1970 = 11_644_473_600_000;

export function readChrome(text: string): Item[] {
  const roots = fieldsOf(fieldsOf(parseJson(text)).roots);
  const folders = Object.entries(roots).filter(([, root]) => Array.isArray(fieldsOf(root).children));
  if (folders.length === 0) throw new SetupError(UNKNOWN_FORMAT);
  return folders
    .map(([name, root]) => ({ ...itemOf(root, 0), isBar: name === 'bookmark_bar' }))
    .filter(({ children }) => children.length > 0);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SetupError(`Its JSON is broken (${messageOf(error)}); copy the file again while the browser is closed.`);
  }
}

function itemOf(node: unknown, depth: number): Item {
  if (depth > MAX_DEPTH) throw tooDeepError();
  const { type, name, url, children, date_added: added } = fieldsOf(node);
  const isFolder = type === 'folder' || Array.isArray(children);
  return {
    title: textOf(name),
    url: isFolder ? null : textOf(url),
    addedAt: timeOf((typeof added === 'number' ? added : Number(textOf(added))) / 1000 - MS_FROM_1601_TO_1970),
    children: listOf(children).map((child) => itemOf(child, depth + 1)),
  };
}
