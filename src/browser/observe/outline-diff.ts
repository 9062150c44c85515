import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { clip, collapse, tally } from '../../common/text.ts';
import { type Observation, observed } from '../core/findings.ts';
import { MAX_LINE_CHARS, shortened } from './changed-parts.ts';

/** A longer run of new lines is a part of the page, and no message. */
const MAX_MESSAGE_LINES = 3;
const MIN_VIEW_LINES = 6;

const MAX_ALERT_LINES = 10;
/** A shorter text may well stand within another. */
const MIN_CONTAINED_CHARS = 16;

interface Line {
  text: string;
  /** The landmark, dialog or alert that it stands in. */
  place: string;
  isAlert: boolean;
  isInDialog: boolean;
}

/** The outline lines that appeared, went or moved. `toasts` are texts that float over the page. */
export function diffOutlines(before: string, after: string, toasts: string[] = []): Observation[] {
  if (before === after) return [];
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const [appeared, gone] = [without(fresh, old), without(old, fresh)];
  // A control whose state changed is shown once, as it is now.
  const current = new Set(appeared.map(({ text }) => soleRef(text)));
  const went = gone.filter(({ text }) => !soleRef(text) || !current.has(soleRef(text)));
  const alerts = new Set(appeared.filter(({ isAlert }) => isAlert).slice(0, MAX_ALERT_LINES));
  const textsOf = (lines: Line[]) => lines.map(({ text }) => text);
  const messages = messagesAmong(fresh, new Set(appeared));
  const rankOf = (line: Line) =>
    line.isInDialog
      ? 0
      : toasts.some((text) => line.text === text || line.text.startsWith(`${text} `))
        ? 1
        : messages.has(line)
          ? 2
          : 3;
  const texts = shortened(textsOf(appeared), textsOf(gone));
  return [
    ...appeared
      .map((line, index) => ({ line, text: texts[index], rank: rankOf(line) }))
      .sort((a, b) => a.rank - b.rank)
      .flatMap(({ line, text }) => observed(alerts.has(line) ? 'alert' : 'appeared', [text])),
    ...moves(old, fresh, appeared.length + gone.length === 0),
    ...observed('went', shortened(textsOf(went), textsOf(appeared))),
  ];
}

/** A few new lines among old ones, with text in them, tell more than a long run of new ones. */
function messagesAmong(lines: Line[], appeared: Set<Line>): Set<Line> {
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (appeared.has(line)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  const isMessage = (run: Line[]) => run.length <= MAX_MESSAGE_LINES && run.some(({ text }) => !soleRef(text));
  return new Set(appeared.size > MIN_VIEW_LINES ? runs.filter(isMessage).flat() : []);
}

/** Whether most of what the page showed has given way to something else. */
export function replacesView(before: string, after: string, changes: Observation[]): boolean {
  const isMost = (kind: Observation['kind'], outline: string) => {
    const count = changes.filter((each) => each.kind === kind).length;
    return count >= MIN_VIEW_LINES && count > outline.split('\n').length * 0.6;
  };
  return isMost('went', before) && isMost('appeared', after);
}

/** Only a line that stands once on either side can be followed, unless no line came or went. */
function moves(old: Line[], fresh: Line[], hasSameLines: boolean): Observation[] {
  const [before, after] = [tally(old.map(({ text }) => text)), tally(fresh.map(({ text }) => text))];
  const isSingle = ({ text }: Line) => before.get(text) === 1 && after.get(text) === 1;
  const places = new Map(old.filter(isSingle).map(({ text, place }) => [text, place]));
  const [placesBefore, placesNow] = [old, fresh].map(
    (lines) => new Set(lines.map(({ text }) => text.replace(/ \[e\d+\].*/, ''))),
  ) as [Set<string>, Set<string>];
  // A place that was renamed has not lost its lines.
  const hasMoved = ({ text, place }: Line) => {
    const from = places.get(text);
    return from !== undefined && from !== place && (placesNow.has(from) || placesBefore.has(place));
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
    const container = /^(?:[a-z]+(?: "[^"]*")?$|(?:listbox|scrollable)(?: "[^"]*")? \[e\d+\])/.exec(
      outer?.text ?? '',
    )?.[0];
    const place = container?.replace(/ \[e\d+\]/, '') ?? outer?.place ?? '';
    const line = {
      text,
      place,
      indent,
      isInDialog: Boolean(outer?.isInDialog) || /^dialog( "|$)/.test(text),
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
