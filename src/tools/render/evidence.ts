/** The words of an action's verdict and evidence. Pure, so that any evidence can be tested without a browser. */

import { type Observation, type Report, sawNothing, type Verdict } from '../../browser/core/findings.ts';
import { HIDDEN_WINDOW } from '../../browser/observe/hidden-window.ts';
import { NOTHING_VISIBLE } from '../../common/gaps.ts';
import { clip, plural, tally } from '../../common/text.ts';

export const MAX_ACTION_CHARS = 1500;
const MIN_CHANGES_CHARS = 400;
const MAX_CHANGED_LINES = 100;
const MAX_OF_A_KIND = 3;
/** Only a flood goes beyond it, and is then counted. */
const MAX_THAT_MATTER = 10;
const EARLY_READ = "(Read just after the load. The page's scripts may still change it.)";

export function firstLine(word: string, verdict: Verdict): string {
  if (verdict.is === 'done') return verdict.detail ? `${word} ${verdict.detail}` : word;
  if (verdict.is === 'noted') return `${word}, but note: ${verdict.why}`;
  if (verdict.is === 'unverified')
    return `${word}, but not verified. ${verdict.why} Read the page before you repeat this.`;
  return verdict.code ? `${verdict.code}: ${verdict.why}` : `not ${word} as asked. ${verdict.why}`;
}

/** What matters most comes first and is never cut. The outline's changes get what is left of `budget`. */
function evidenceLines(report: Report, budget: number): string[] {
  const of = (...kinds: Observation['kind'][]) =>
    kinds.flatMap((kind) => report.observations.filter((each) => each.kind === kind).map(({ text }) => text));
  const named = (lead: string, kind: Observation['kind']) => {
    const all = [...new Set(of(kind))];
    const more = all.length > MAX_OF_A_KIND ? ` and ${all.length - MAX_OF_A_KIND} more` : '';
    return all.length > 0
      ? [
          `${lead}: ${all
            .slice(0, MAX_OF_A_KIND)
            .map((text) => clip(text, 120))
            .join(', ')}${more}`,
        ]
      : [];
  };
  const goneAgain = (text: string) => `+ ${clip(text, 200)} (gone again)`;
  const events = [
    ...of('shortfall', 'check', 'location'),
    ...firstFew(of('failure'), MAX_THAT_MATTER, 'failure'),
    ...firstFew(of('dialog'), MAX_THAT_MATTER, 'dialog'),
    ...of('download'),
    ...firstFew(of('console'), MAX_OF_A_KIND, 'console error'),
    ...of('alert').map((text) => `+ ${text}`),
    ...firstFew(of('passed alert').map(goneAgain), MAX_THAT_MATTER, 'alert'),
    ...firstFew(of('tab'), MAX_OF_A_KIND),
    ...of('event'),
    ...firstFew(of('request'), MAX_OF_A_KIND),
    ...named('not finished yet', 'unfinished'),
    ...firstFew(of('passed').slice(-MAX_THAT_MATTER).map(goneAgain), MAX_THAT_MATTER),
    ...firstFew(
      of('moved').map((text) => `moved: ${text}`),
      MAX_OF_A_KIND,
    ),
    ...named('the order changed, first at', 'reordered'),
  ];
  const doubts = [
    ...of('uncompared').map((text) => `not compared: ${text}`),
    ...named('still repeating, so more may follow', 'repeating'),
    ...named('set for later, so more may follow', 'postponed'),
    ...named('not followed', 'unfollowed'),
  ];
  if (sawNothing(report)) {
    const none = doubts.length > 0 || report.isHidden ? 'no change was seen' : 'nothing changed';
    const restyled = of('restyled')
      .slice(0, MAX_OF_A_KIND * 2)
      .map((text) => clip(text, 120));
    return [
      `${none}${restyled.length > 0 ? ` but ${restyled.join(', ')}` : ''}${report.isHidden ? `. ${HIDDEN_WINDOW}` : ''}`,
      ...doubts,
    ];
  }
  const room = Math.max(budget - [...events, ...doubts].join('\n').length - 1, Math.min(MIN_CHANGES_CHARS, budget));
  const appeared = of('appeared');
  // What went matters less: the agent can do nothing with it.
  const went = fitting('-', 'went', of('went'), room / (appeared.length > 0 ? 4 : 2), MAX_OF_A_KIND);
  return [...events, ...fitting('+', 'appeared', appeared, room - went.join('\n').length), ...went, ...doubts];
}

/** Repeats become one line with a count. */
function firstFew(all: string[], most: number, noun?: string): string[] {
  const lines = [...tally(all)].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
  const more = lines.length - most;
  return more > 0 ? [...lines.slice(0, most), `and ${noun ? plural(more, `more ${noun}`) : `${more} more`}`] : lines;
}

function fitting(sign: string, verb: string, lines: string[], room: number, mostOfAPart = MAX_CHANGED_LINES): string[] {
  let used = 0;
  const fit = lines.slice(0, MAX_CHANGED_LINES).filter((line) => {
    used += line.length + 3;
    return used <= room - 40;
  });
  const shown = fit.length < lines.length ? fit.slice(0, mostOfAPart) : fit;
  const rest = lines.length - shown.length;
  return [...shown.map((line) => `${sign} ${line}`), ...(rest > 0 ? [`(${plural(rest, 'more line')} ${verb})`] : [])];
}

/** An outline that comes with a load is read sooner than an agent's next call would read it. */
export function warningOfEarlyRead(report: Report | undefined): string[] {
  return report?.isEarly ? [EARLY_READ] : [];
}

/** The evidence, and the new page where there is one. A view that is shown as a page needs no list of its lines. */
export function evidenceAndPage(report: Report, budget: number): [evidence: string[], page: string[]] {
  const apart = report.observations.filter(({ kind }) => !/^(appeared|went|moved|reordered)$/.test(kind));
  const evidence = evidenceLines(
    { ...report, observations: apart, isCompared: report.isCompared && !report.newPage },
    budget,
  );
  const page = newPageBlock(report, budget - evidence.join('\n').length - 1);
  return page.length > 0 ? [evidence, page] : [evidenceLines(report, budget), []];
}

/** The whole page if it fits, or else all that lies between the start and the end that it shares with the last page. */
function newPageBlock(report: Report, budget: number): string[] {
  if (!report.newPage) return [];
  const { outline, last, keepsRefs } = report.newPage;
  const ifItFits = (text: string) => {
    const block = [text, ...warningOfEarlyRead(report)].join('\n');
    return block.length <= budget ? [block] : undefined;
  };
  return (
    ifItFits(`The new page:\n${outline || NOTHING_VISIBLE}`) ?? ifItFits(differingPart(last, outline, keepsRefs)) ?? []
  );
}

function differingPart(last: string, outline: string, keepsRefs = false): string {
  const [old = [], fresh = []] = [last, outline].map((text) =>
    (keepsRefs ? text : text.replace(/ \[e\d+\]/g, '')).split('\n'),
  );
  const most = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  if (start === old.length && start === fresh.length) return 'The new page reads as the last did, with other refs.';
  const same = `The new page's first ${start} and last ${end} lines are as on the last${keepsRefs ? '' : ', with other refs'}.`;
  const between = outline.split('\n').slice(start, fresh.length - end);
  if (between.length > 0) return [`${same} Between them:`, ...between].join('\n');
  return `${same} Between them, ${plural(old.length - start - end, 'line')} went.`;
}
