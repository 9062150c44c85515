/** What evidence shows of a page that an action has loaded, so that the agent need not ask for its outline. */
import { plural } from '../../common/text.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from './action-watch.ts';
import { readComparable } from './baseline.ts';
import { linesOf } from './outline-diff.ts';

const SAME = 'The new page has no line that the last lacked. Its refs are new.';

/** A large page would take long to read, and could not fit. */
export function canShowNewPage({ isNewDocument, isLeaving, openDialog, context, status }: ActionWatch): boolean {
  const isShown = isNewDocument && !isLeaving && !openDialog && !context.tab.isClosed && !status.failure;
  return isShown && !status.isLarge && /html/.test(status.contentType);
}

/** Undefined where the page has moved on since it settled, as the evidence would then tell of two pages. */
export async function readNewPage({ top }: TabContext): Promise<string | undefined> {
  const { doc } = top;
  const outline = await unlessInterrupted(ifReadable(readComparable(top)));
  return top.doc === doc ? outline?.text : undefined;
}

/** The whole page if it fits, or else all that the last page lacked. It gives no other part, which might pass for the whole. */
export function describeNewPage(last: string, outline: string, budget: number): string[] {
  const lines = linesOf(outline);
  const known = new Set(linesOf(last).map(withoutRefs));
  const fresh = lines.filter((line) => !known.has(withoutRefs(line)));
  const rest = plural(lines.length - fresh.length, 'line');
  const whole = `The new page:\n${outline}`;
  const heading = fresh.length > 0 ? `The new page, without ${rest} that the last had too (under other refs):` : SAME;
  const part = [heading, ...fresh].join('\n');
  return [whole, part].filter((block) => block.length <= budget).slice(0, 1);
}

const withoutRefs = (line: string) => line.replace(/ \[e\d+\]/g, '');
