/** Visible text with its place on the screen: for searching across inline tags, and for a PDF's text layer. */

import { parseUrl } from '../../common/address.ts';
import { collapse, contextIn, patternFor } from '../../common/text.ts';
import type { PageApi, TextLayer } from '../../protocol/page/api.ts';
import type { Box } from '../../protocol/page/places.ts';
import { toBox } from '../dom/geometry.ts';
import { walkText } from '../dom/text.ts';
import { queryAll } from '../dom/tree.ts';
import { boxesOf, isVisible } from '../dom/visibility.ts';

const MAX_SHOWN_MATCHES = 1000;
const MAX_WORDS = 200_000;
/** Scripts without spaces can wrap after any character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;

function visibleText(root: Element | null = document.documentElement) {
  const nodes: { start: number; node: CharacterData }[] = [];
  let all = '';
  const sink = {
    text(text: string, _: boolean, node?: CharacterData) {
      if (node) nodes.push({ start: all.length, node });
      if (node) all += text;
      return true;
    },
    gap() {
      all += ' ';
    },
    unseen: () => true,
  };
  if (root) walkText(root, sink);
  return { text: all, nodes };
}

function rangeIn(node: CharacterData, start: number, end: number): Range {
  const range = document.createRange();
  range.setStart(node, Math.max(start, 0));
  range.setEnd(node, Math.min(end, node.length));
  return range;
}

export function search(query: string, caseSensitive: boolean, limit: number, root?: Element) {
  const { text, nodes } = visibleText(root);
  const found = [];
  for (const { 0: match, index: start } of text.matchAll(patternFor(query, caseSensitive))) {
    if (found.length >= limit) break;
    const end = start + match.length;
    const ranges = () =>
      nodes
        .filter((each) => each.start < end && each.start + each.node.length > start)
        .map((each) => rangeIn(each.node, start - each.start, end - each.start));
    found.push({ match: collapse(match), context: contextIn(text, start, end), ranges });
  }
  return found;
}

export const findText: PageApi['findText'] = (query, caseSensitive, limit) =>
  search(query, caseSensitive, limit).map(({ match, context, ranges }) => ({
    match,
    context,
    bounds: union(ranges()),
  }));

export const showMatch: PageApi['showMatch'] = (query, wanted) => {
  const found = search(query, false, MAX_SHOWN_MATCHES);
  const index = (wanted + found.length) % found.length;
  const ranges = found[index]?.ranges();
  if (!ranges) return undefined;
  ranges[0]?.startContainer.parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { y, height } = union(ranges);
  if (y < innerHeight / 6 || y + height > (innerHeight * 5) / 6)
    scrollBy({ top: y - innerHeight / 2, behavior: 'instant' });
  return { count: found.length, index, box: union(ranges) };
};

function union(ranges: Range[]): Box {
  const boxes = ranges.map((range) => range.getBoundingClientRect());
  const [x, y] = [Math.min(...boxes.map(({ left }) => left)), Math.min(...boxes.map(({ top }) => top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  return toBox({ x, y, width: right - x, height: bottom - y });
}

export const textLayer: PageApi['textLayer'] = (bottom) => {
  const place = ({ x, y, width, height }: Box) => ({ x, y, width, height });
  const words: TextLayer['words'] = [];
  // Each range that is made stays alive for a while, and slows the page down.
  const range = document.createRange();
  for (const { node } of visibleText().nodes) {
    if (words.length > MAX_WORDS) break;
    range.selectNodeContents(node);
    if (range.getBoundingClientRect().top > bottom) continue;
    for (const { 0: text, index } of node.data.matchAll(WORD)) {
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const box = [...range.getClientRects()].find(({ width }) => width > 0);
      if (box && box.top > bottom) break;
      if (box) words.push({ ...place(box), text, isSpaced: /\s/.test(node.data[index + text.length] ?? '') });
    }
  }
  const links = queryAll('a[href]').flatMap((link) => {
    const url = parseUrl(link.getAttribute('href') ?? '', document.baseURI)?.href;
    const isShown = url && link.getBoundingClientRect().top <= bottom && isVisible(link);
    return isShown ? boxesOf(link).map((box) => ({ ...place(box), url })) : [];
  });
  return { words: words.slice(0, MAX_WORDS), links, isCut: words.length > MAX_WORDS };
};
