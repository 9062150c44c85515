import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { clip, collapse, tally } from '../../common/text.ts';
import { type Observation, observed } from '../core/findings.ts';

const MAX_LINE_CHARS = 200;

const MAX_ALERT_LINES = 10;
/** A shorter text may well stand within another. */
const MIN_CONTAINED_CHARS = 16;

interface Line {
  text: string;
  /** The landmark, dialog or alert that it stands in. */
  place: string;
  isAlert: boolean;
}

/** The outline lines that appeared, went or moved. */
export function diffOutlines(before: string, after: string): Observation[] {
  if (before === after) return [];
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const [appeared, gone] = [without(fresh, old), without(old, fresh)];
  // A control whose state changed is shown once, as it is now.
  const current = new Set(appeared.map(({ text }) => soleRef(text)));
  const went = gone.filter(({ text }) => !soleRef(text) || !current.has(soleRef(text)));
  const alerts = new Set(appeared.filter(({ isAlert }) => isAlert).slice(0, MAX_ALERT_LINES));
  const isInDialog = ({ text, place }: Line) => Number([text, place].some((each) => /^dialog\b/.test(each)));
  const added = appeared.map((line, index) => ({ line, text: shorten(line.text, gone[index]?.text) }));
  return [
    ...added
      .sort((a, b) => isInDialog(b.line) - isInDialog(a.line))
      .flatMap(({ line, text }) => observed(alerts.has(line) ? 'alert' : 'appeared', [text])),
    ...moves(old, fresh, appeared.length + gone.length === 0),
    ...observed(
      'went',
      went.map(({ text }, index) => shorten(text, appeared[index]?.text)),
    ),
  ];
}

/** Only a line that stands once on either side can be followed, unless no line came or went. */
function moves(old: Line[], fresh: Line[], hasSameLines: boolean): Observation[] {
  const [before, after] = [tally(old.map(({ text }) => text)), tally(fresh.map(({ text }) => text))];
  const isSingle = ({ text }: Line) => before.get(text) === 1 && after.get(text) === 1;
  const places = new Map(old.filter(isSingle).map(({ text, place }) => [text, place]));
  // A place that was renamed has not lost its lines.
  const hasMoved = ({ text, place }: Line) => {
    const from = places.get(text);
    return from !== undefined && from !== place && (after.has(from) || before.has(place));
  };
  const moved = fresh.filter(hasMoved);
  if (moved.length > 0)
    return observed(
      'moved',
      moved.map(({ text, place }) => `${clip(text, MAX_LINE_CHARS)}, now in ${place || 'the page itself'}`),
    );
  const [from = [], to = []] = [old, fresh].map((lines) => (hasSameLines ? lines : lines.filter(isSingle)));
  const first = to.find(({ text }, index) => text !== from[index]?.text);
  return observed('reordered', [first && clip(first.text, MAX_LINE_CHARS)]);
}

/** Of texts that the page script saw come and go, those that neither outline has. */
export function notInOutline<Seen extends { text: string }>(seen: Seen[], outlines: string): Seen[] {
  if (seen.length === 0) return [];
  const parts = outlines
    .replace(/\\(.)/g, '$1')
    .split(/\n *(?:- |\d+\. )?| \| | ?\b[a-z]+(?: \d)? "|"(?: \[e\d+\])?| \[e\d+\]/)
    .map(collapse);
  const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
  const [known, whole] = [new Set(parts.map(bare)), bare(parts.join(''))];
  const isKnown = (text: string) => known.has(text) || (text.length >= MIN_CONTAINED_CHARS && whole.includes(text));
  return seen.filter(({ text }) => bare(text) && !isKnown(bare(text)));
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

function linesOf(outline: string): Line[] {
  const around: (Line & { indent: number })[] = [];
  return outline.split('\n').flatMap((whole) => {
    const [text, indent] = [whole.replace(/^\s*(- )?/, ''), whole.search(/\S/)];
    if (!text) return [];
    while ((around.at(-1)?.indent ?? -1) >= indent) around.pop();
    const outer = around.at(-1);
    const place = outer && /^[a-z]+( "[^"]*")?$/.test(outer.text) ? outer.text : (outer?.place ?? '');
    const line = {
      text,
      place,
      indent,
      isAlert: Boolean(outer?.isAlert) || /^(alert|alertdialog|status)( "|$)/.test(text),
    };
    around.push(line);
    return [line];
  });
}

/** Counts repeats: of three equal rows, one can go. */
function without(lines: Line[], others: Line[]): Line[] {
  const spare = tally(others.map(({ text }) => text));
  return lines.filter(({ text }) => {
    const left = spare.get(text) ?? 0;
    spare.set(text, left - 1);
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
