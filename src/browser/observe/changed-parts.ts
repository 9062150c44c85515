/** Of a long line, the parts that its counterpart lacks. */
import { clip, tally } from '../../common/text.ts';

export const MAX_LINE_CHARS = 200;
const MAX_CHANGED_CHARS = 400;
const CELLS = ' | ';
const WORDS_AROUND = 4;
const MAX_PAIRINGS = 10_000;

const partsOf = (line: string) => line.split(line.includes(CELLS) ? CELLS : ' ');

/** Each line, shortened against the one among `others` that is most like it. */
export function shortened(lines: string[], others: string[]): string[] {
  const wordsOf = (line: string) => new Set(line.split(' '));
  const isSmall = lines.length * others.length <= MAX_PAIRINGS;
  const candidates = isSmall ? others.map((line) => ({ line, words: wordsOf(line) })) : [];
  return lines.map((line) => {
    if (line.length <= MAX_LINE_CHARS) return line;
    const own = [...wordsOf(line)];
    const [best] = candidates
      .map((each) => ({ ...each, shared: own.filter((word) => each.words.has(word)).length }))
      .sort((a, b) => b.shared - a.shared);
    return best && best.shared > own.length / 2 ? changedParts(line, best.line) : clip(line, MAX_LINE_CHARS);
  });
}

function changedParts(line: string, counterpart: string): string {
  const [own, other] = [partsOf(line), partsOf(counterpart)];
  const isRow = line.includes(CELLS);
  const spare = tally(other);
  let [start, end] = [0, 0];
  while (start < own.length && own[start] === other[start]) start++;
  while (end < own.length - start && own.at(-1 - end) === other.at(-1 - end)) end++;
  for (const part of [...own.slice(0, start), ...own.slice(own.length - end)])
    spare.set(part, (spare.get(part) ?? 0) - 1);
  const changed = own.flatMap((part, index) => {
    if (index < start || index >= own.length - end) return [];
    const isNew = own.length === other.length ? part !== other[index] : !((spare.get(part) ?? 0) > 0);
    spare.set(part, (spare.get(part) ?? 0) - 1);
    return isNew ? index : [];
  });
  // Where only the other line has more, the place is shown.
  const marks = changed.length > 0 ? changed : [Math.min(start, own.length - 1)];
  const reach = isRow ? 0 : WORDS_AROUND;
  const kept = new Set(
    marks.flatMap((index) => Array.from({ length: reach * 2 + 1 }, (_, step) => index - reach + step)),
  );
  const shown = own.map((part, index) => (kept.has(index) ? part : isRow && index === 0 ? clip(part, 60) : '…'));
  const text = shown.filter((part, index) => part !== '…' || shown[index - 1] !== '…').join(isRow ? CELLS : ' ');
  return clip(text.replace(/^… (?!\|)/, '…'), MAX_CHANGED_CHARS);
}
