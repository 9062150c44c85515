/** For a text that matches nothing: what on the page is written nearly the same. */
import { distance } from 'fastest-levenshtein';
import { collapse, quote } from '../../common/text.ts';
import { readOutline } from './frame-tree.ts';
import type { TabContext } from './tab-context.ts';

const MAX_CHARS = 100;
const MAX_NAMED = 3;
const NAMED = /(?:[a-z]+|heading \d) "((?:[^"\\\n]|\\.)*)"(?: \[e\d+\])?/g;

export async function nearMatches(context: TabContext, query: string): Promise<string[]> {
  const wanted = collapse(query).toLowerCase();
  if (wanted.length > MAX_CHARS) return [];
  const { text } = await readOutline(context.top, {});
  const plain = text
    .split('\n')
    .map(collapse)
    .filter((line) => line.length <= MAX_CHARS && !line.includes('"'));
  const candidates = [
    ...[...text.matchAll(NAMED)].map(([shown, words = '']) => ({ shown, words })),
    ...plain.map((words) => ({ shown: quote(words), words })),
  ];
  const slips = Math.max(Math.min(2, wanted.length - 2), Math.floor(wanted.length / 3));
  const near = candidates
    .map(({ shown, words }) => ({ shown, slips: distance(wanted, words.toLowerCase()) }))
    .filter((each) => each.slips <= slips)
    .sort((a, b) => a.slips - b.slips);
  return [...new Set(near.map(({ shown }) => shown))].slice(0, MAX_NAMED);
}
