/** The HTML that every browser exports. Its tags are seldom closed, so this follows them as they come and builds no DOM. */
import { type Token, Tokenizer } from 'parse5';
import { type Item, MAX_DEPTH, tooDeepError } from '../bookmark-rows.ts';
import { timeOf } from './values.ts';

const ENDS_A_TITLE = /^(a|h3|dt|dd|dl|hr)$/;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const HEAD = `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
`;

export function readNetscape(html: string): { items: Item[]; isCutOff: boolean } {
  const top: Item[] = [];
  const lists: Item[][] = [];
  let titled: Item | undefined;
  let awaitsList: Item | undefined;

  const onStartTag = ({ tagName, attrs }: Token.TagToken) => {
    if (ENDS_A_TITLE.test(tagName)) titled = undefined;
    const list = lists.at(-1) ?? top;
    const attribute = (wanted: string) => attrs.find(({ name }) => name === wanted)?.value;
    if (tagName === 'dl') {
      if (lists.push(awaitsList?.children ?? list) > MAX_DEPTH + 1) throw tooDeepError();
      awaitsList = undefined;
    } else if (tagName === 'a' || tagName === 'h3') {
      const url = tagName === 'a' ? (attribute('href') ?? '') : null;
      const isBar = attribute('personal_toolbar_folder')?.toLowerCase() === 'true';
      titled = { title: '', url, addedAt: dateOf(attribute('add_date')), isBar, children: [] };
      awaitsList = url === null ? titled : undefined;
      list.push(titled);
    }
  };
  const onEndTag = ({ tagName }: Token.TagToken) => {
    if (ENDS_A_TITLE.test(tagName)) titled = undefined;
    if (tagName !== 'dl') return;
    lists.pop();
    awaitsList = undefined;
  };
  const onCharacter = ({ chars }: Token.CharacterToken) => {
    if (titled) titled.title += chars;
  };
  const ignore = () => {};
  const ignored = { onComment: ignore, onDoctype: ignore, onEof: ignore, onNullCharacter: ignore };
  const handler = { ...ignored, onStartTag, onEndTag, onCharacter, onWhitespaceCharacter: onCharacter };
  new Tokenizer({}, handler).write(repairMarkup(html), true);

  // Safari, and browsers that write as it does, mark no folder as their bar.
  const favorites = top.find(({ title, url }) => url === null && /^Favou?rites$/i.test(title.trim()));
  if (favorites && /<H3 FOLDED>Favou?rites</i.test(html) && !top.some(({ isBar }) => isBar)) favorites.isBar = true;
  return { items: top, isCutOff: lists.length > 0 };
}

/** Icons are most of a file, and not used. A quote or a tag that is closed wrongly would swallow the links after it. */
function repairMarkup(html: string): string {
  return html
    .replace(/(?<=") ICON="data:[^"<>]*"/g, '')
    .replace(/(<A HREF="[^"<>\n]*)'>(?=[^"<>\n]*<\/A>)/gi, '$1">')
    .replace(/(<A HREF="[^"<>\n]*")›/gi, '$1>');
}

/** In seconds, though some programs write milliseconds or microseconds. */
function dateOf(text: string | undefined): number | null {
  const value = Number(text);
  return timeOf(value * 1000) ?? timeOf(value) ?? timeOf(value / 1000);
}

export function writeNetscape(items: Item[]): string {
  return HEAD + renderList(items, '');
}

function renderList(items: Item[], indent: string): string {
  const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? '');
  const inner = `${indent}    `;
  const lines = items.map(({ title, url, addedAt, isBar, children }) => {
    const date = addedAt === null ? '' : ` ADD_DATE="${Math.floor(addedAt / 1000)}"`;
    if (url !== null) return `${inner}<DT><A HREF="${escaped(url)}"${date}>${escaped(title)}</A>\n`;
    const mark = isBar ? ' PERSONAL_TOOLBAR_FOLDER="true"' : '';
    return `${inner}<DT><H3${date}${mark}>${escaped(title)}</H3>\n${renderList(children, inner)}`;
  });
  return `${indent}<DL><p>\n${lines.join('')}${indent}</DL><p>\n`;
}
