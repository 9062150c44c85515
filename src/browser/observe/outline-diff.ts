import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { clip } from '../../common/text.ts';

const MAX_LINE_CHARS = 200;

/** The outline lines that appeared and went. */
export function diffOutlines(before: string, after: string): { appeared: string[]; went: string[]; moved?: string } {
  if (before === after) return { appeared: [], went: [] };
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const appeared = without(fresh, old);
  const gone = without(old, fresh);
  if (appeared.length + gone.length === 0) {
    const moved = fresh.find((line, index) => line !== old[index]);
    return { appeared, went: [], ...(moved !== undefined && { moved: clip(moved, MAX_LINE_CHARS) }) };
  }
  // A control whose state changed is shown once, as it is now.
  const current = new Set(appeared.map(soleRef));
  const went = gone.filter((line) => !soleRef(line) || !current.has(soleRef(line)));
  return {
    appeared: appeared.map((line, index) => shorten(line, gone[index])),
    went: went.map((line, index) => shorten(line, appeared[index])),
  };
}

/** Two outlines that were cut short end in different places. Both are then taken up to the last line that they share. */
export function comparableParts(before: string, after: string): [before: string, after: string, isCut: boolean] {
  if (![before, after].some((text) => text.includes(PAGE_GOES_ON))) return [before, after, false];
  const [old = [], fresh = []] = [before, after].map((text) => text.split(PAGE_GOES_ON, 1).join().split('\n'));
  // Only a line with a ref stands in one place for certain.
  const known = new Set(fresh);
  const last = old.findLast((line) => /\[e\d+\]/.test(line) && known.has(line));
  const upToLast = (lines: string[]) => lines.slice(0, last === undefined ? 0 : lines.indexOf(last) + 1).join('\n');
  return [upToLast(old), upToLast(fresh), true];
}

function linesOf(outline: string): string[] {
  return outline
    .split('\n')
    .map((line) => line.replace(/^\s*(- )?/, ''))
    .filter(Boolean);
}

export function tally(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Counts repeats: of three equal rows, one can go. */
function without(lines: string[], others: string[]): string[] {
  const spare = tally(others);
  return lines.filter((line) => {
    const left = spare.get(line) ?? 0;
    spare.set(line, left - 1);
    return left <= 0;
  });
}

function soleRef(line: string): string | undefined {
  return /^\w+ (?:"(?:[^"\\]|\\.)*" )?\[e(\d+)\](?!.*\[e\d)/.exec(line)?.[1];
}

/** Keeps the part of a long line in which it differs from its counterpart. */
function shorten(line: string, counterpart = ''): string {
  if (line.length <= MAX_LINE_CHARS) return line;
  let same = 0;
  while (same < line.length && line[same] === counterpart[same]) same++;
  const start = same > MAX_LINE_CHARS / 2 ? line.lastIndexOf(' ', same - 30) + 1 : 0;
  return clip(start > 0 ? `…${line.slice(start)}` : line, MAX_LINE_CHARS);
}
