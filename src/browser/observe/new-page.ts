/** What evidence shows of a page that an action has loaded, so that the agent need not ask for its outline. */
import { plural } from '../../common/text.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from './action-watch.ts';
import { readComparable } from './baseline.ts';
import { linesOf } from './outline-diff.ts';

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
  const rest = `(and ${plural(lines.length - fresh.length, 'line')} that the last page had too, now with other refs)`;
  const choices = [lines.map(asAppeared), ...(fresh.length > 0 ? [[...fresh.map(asAppeared), rest]] : [])];
  return choices.find((choice) => choice.join('\n').length <= budget) ?? [];
}

const withoutRefs = (line: string) => line.replace(/ \[e\d+\]/g, '');
const asAppeared = (line: string) => `+ ${line}`;
