/** What an answer shows of a page that the call has loaded, so that the agent need not ask for its outline. */
import { NOTHING_VISIBLE } from '../../common/gaps.ts';
import { clip, plural } from '../../common/text.ts';
import type { DocumentStatus } from '../../protocol/page/api.ts';
import { readOutline } from '../core/frame-tree.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from './action-watch.ts';

/** A large page would take long to read, and could not fit. */
export function canShowNewPage({ isNewDocument, isLeaving, openDialog, context, status }: ActionWatch): boolean {
  const isShown = isNewDocument && !isLeaving && !openDialog && !context.tab.isClosed && !status.failure;
  return isShown && !status.isLarge && /html/.test(status.contentType);
}

export function typeUnlessHtml({ contentType }: DocumentStatus): string[] {
  return /html/.test(contentType) ? [] : [`type: ${clip(contentType, 100)}`];
}

export function prefetchNewPage({ top }: TabContext): void {
  top.prefetch.outline({ depth: 0 });
}

/** Undefined where the page has moved on since it settled, as the evidence would then tell of two pages. */
export async function readNewPage({ top }: TabContext): Promise<string | undefined> {
  const { doc } = top;
  const outline = await unlessInterrupted(ifReadable(readOutline(top, {})));
  return top.doc === doc ? outline?.text : undefined;
}

/** An outline that comes with a load is read sooner than an agent's next call would read it. */
export function warningOfEarlyRead({ isNewDocument, status }: ActionWatch): string[] {
  return isNewDocument && (status.mayHideWork || status.repeating.length > 0)
    ? ["(Read just after the load. The page's scripts may still change it.)"]
    : [];
}

/** The whole page if it fits, or else all that lies between the start and the end that it shares with the last page. */
export function describeNewPage(watch: ActionWatch, last: string, outline: string, budget: number): string[] {
  const ifItFits = (text: string) => {
    const block = [text, ...warningOfEarlyRead(watch)].join('\n');
    return block.length <= budget ? [block] : undefined;
  };
  return ifItFits(`The new page:\n${outline || NOTHING_VISIBLE}`) ?? ifItFits(differingPart(last, outline)) ?? [];
}

function differingPart(last: string, outline: string): string {
  const [old = [], fresh = []] = [last, outline].map((text) => text.replace(/ \[e\d+\]/g, '').split('\n'));
  const most = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  if (start === old.length && start === fresh.length) return 'The new page reads as the last did, with other refs.';
  const same = `The new page's first ${start} and last ${end} lines are as on the last, with other refs.`;
  const between = outline.split('\n').slice(start, fresh.length - end);
  if (between.length > 0) return [`${same} Between them:`, ...between].join('\n');
  return `${same} Between them, ${plural(old.length - start - end, 'line')} went.`;
}
