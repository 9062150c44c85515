import { clip } from '../../common/text.ts';

const MAX_LINE_CHARS = 300;
const CONTROL = /(\w+)(?: "(?:[^"\\]|\\.)*")? \[e\d+\]/g;

const fold = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** The outline's lines that match best, each with the heading and container that it stands under. */
export function searchOutline(outline: string, query: string, role: string | undefined): string[] {
  const phrase = fold(query).trim();
  const words = phrase.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  const parents: string[] = [];
  let heading = '';
  const hits: { score: number; text: string }[] = [];
  for (const indented of outline.split('\n')) {
    const line = indented.replace(/^\s*(- )?/, '');
    const depth = (indented.length - indented.trimStart().length) / 2;
    const container = parents.slice(0, depth).findLast((parent) => /^[a-z]+( "|$| \[e)/.test(parent));
    const section = [container, heading]
      .filter(Boolean)
      .map((part) => clip(part?.replace(/ \[e\d+\]/g, '') ?? '', 60))
      .join(', ');
    parents.length = Math.floor(depth);
    parents.push(/^link /.test(line) ? '' : line);
    if (line.startsWith('heading ')) heading = line;

    const roles = [line.split(' ', 1)[0], ...[...line.matchAll(CONTROL)].map((match) => match[1])];
    if (role !== undefined && !roles.includes(role.trim().toLowerCase())) continue;
    const score = scoreOf(fold(line), fold(section), phrase, words);
    const place = section && line !== heading ? ` (in ${section})` : '';
    if (score > 0) hits.push({ score, text: excerpt(line, [phrase, ...words]) + place });
  }
  const best = hits.reduce((highest, { score }) => Math.max(highest, score), 0);
  return hits
    .filter(({ score }) => score > best / 3)
    .sort((a, b) => b.score - a.score)
    .map(({ text }) => text);
}

function scoreOf(line: string, section: string, phrase: string, words: string[]): number {
  const own = words.filter((word) => line.includes(word));
  if (own.length === 0 && !line.includes(phrase)) return 0;
  const nearby = words.filter((word) => !own.includes(word) && section.includes(word));
  const coverage = words.length > 0 ? (own.length + nearby.length / 2) / words.length : 1;
  const exactness = line.includes(`"${phrase}"`) ? 2 : line.includes(phrase) ? 1 : 0;
  // Among equals, a control comes before text, and a short line before a long one.
  return coverage ** 2 * (4 + exactness + (line.includes('[e') ? 1 : 0) + 10 / (10 + line.length));
}

function excerpt(line: string, needles: string[]): string {
  const at = needles.map((needle) => line.toLowerCase().indexOf(needle)).find((index) => index >= 0) ?? 0;
  const start = line.length > MAX_LINE_CHARS && at > 100 ? line.lastIndexOf(' ', at - 60) + 1 : 0;
  return clip(start > 0 ? `…${line.slice(start)}` : line, MAX_LINE_CHARS);
}
