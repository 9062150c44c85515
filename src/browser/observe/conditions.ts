/** What `wait_for` can wait for. */

import { ToolError } from '../../common/errors.ts';
import { parseSelector } from '../../common/selector.ts';
import { clip, collapse, plural, quote } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import { eachFrame, readAcrossFrames } from '../core/frame-tree.ts';
import { DocumentGone } from '../core/interruptions.ts';
import { announceTarget, findAll } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';

export interface Conditions {
  selector?: string | undefined;
  text?: string | undefined;
  url?: string | undefined;
  value?: string | undefined;
  count?: number | undefined;
  gone?: boolean | undefined;
  idle?: boolean | undefined;
  networkIdle?: boolean | undefined;
  idleMs: number;
}

export async function waitFor(context: TabContext, conditions: Conditions, timeoutMs: number): Promise<void> {
  let unmet: string | undefined;
  await announceRef(context, conditions.selector);
  const areMet = async () => {
    unmet = await firstUnmet(context, conditions).catch((error) => {
      if (error instanceof DocumentGone) return 'the page keeps being replaced';
      throw error;
    });
    return unmet === undefined;
  };
  if (await poll(areMet, timeoutMs, context.scope.signal)) return;
  throw new ToolError('timeout', `After ${timeoutMs} ms, ${unmet}. Read the page, or wait longer.`);
}

async function firstUnmet(context: TabContext, conditions: Conditions): Promise<string | undefined> {
  const { selector, text, url, gone = false, idle, networkIdle, idleMs } = conditions;
  const { top } = context;
  if (idle || networkIdle) {
    const quiet = await top.current.quietTimes();
    if (top.isLeaving || quiet.isLoading) return 'the page is still loading';
    if (idle && quiet.work?.[0]) return `the page is still waiting for ${clip(String(quiet.work[0]), 120)}`;
    if (idle && quiet.documentMs < idleMs) return 'the page is still changing';
    if (networkIdle && quiet.networkMs < idleMs) return 'the network is still busy';
    if (await isFrameLoading(context)) return 'a frame is still loading';
  }
  // What has not arrived yet is not gone, and cannot be counted.
  if ((gone || conditions.count !== undefined) && (await top.current.status()).progress === 'arriving')
    return 'the page is still loading';
  if (url !== undefined) {
    await top.current.viewport();
    // `gone` is about what is on the page, unless the address is all that there is to go by.
    const mustLeave = gone && selector === undefined && text === undefined;
    if (top.url.includes(url) === mustLeave) return `the URL is ${clip(top.url, 300)}`;
  }
  const state = gone ? 'is still there' : 'is not visible';
  if (selector !== undefined) {
    const hasMore = (conditions.value ?? conditions.count) !== undefined;
    const problem = hasMore
      ? await mismatchOf(context, selector, conditions)
      : (await isShown(context, selector, gone)) === gone && state;
    if (problem) return `${quote(clip(selector, 100))} ${problem}`;
  }
  if (text === undefined) return undefined;
  const fold = (words: string) => collapse(words).toLowerCase();
  const visible = await readAcrossFrames(top, (frame) => frame.current.text({ onlyShown: true }));
  return fold(visible.text).includes(fold(text)) === gone ? `the text ${quote(clip(text, 100))} ${state}` : undefined;
}

async function isFrameLoading({ top }: TabContext): Promise<boolean> {
  let isLoading = false;
  await eachFrame(top, async (frame) => {
    const inner = await frame.current.frames();
    isLoading ||= frame.isLeaving;
    return inner;
  });
  return isLoading;
}

async function isShown(context: TabContext, selector: string, mayBeStale: boolean): Promise<boolean> {
  try {
    return (await findAll(context, selector)).matches.some(({ visible }) => visible);
  } catch (error) {
    if (mayBeStale && error instanceof ToolError && error.code === 'stale_ref' && !(error instanceof DocumentGone))
      return false;
    throw error;
  }
}

async function mismatchOf(
  context: TabContext,
  selector: string,
  { value, count }: Conditions,
): Promise<string | undefined> {
  const visible = count === undefined ? undefined : await countVisible(context, selector);
  if (visible !== count) return `has ${plural(visible ?? 0, 'visible element')}`;
  if (value === undefined) return undefined;
  const {
    matches: [first],
    count: found,
  } = await findAll(context, selector);
  if (!first) return 'matches nothing';
  if (found > 1) return `matches ${found} elements, so it has no one value`;
  const spellings = await first.frame.seen.valueSpellings({ ref: first.ref });
  return spellings.includes(value) ? undefined : `holds ${quote(clip(String(spellings[0]), 300))}`;
}

async function countVisible({ top }: TabContext, selector: string): Promise<number> {
  let count = 0;
  const skipped = await eachFrame(top, async (frame) => {
    count += await frame.current.countVisible(parseSelector(selector));
    return frame.current.frames();
  });
  if (skipped.length > 0)
    throw new ToolError(
      'unsupported',
      'The page has too many frames to count in all of them. Wait for a text instead.',
    );
  return count;
}

/** A recording needs a lasting selector for a ref. Any other selector is itself what is asserted. */
async function announceRef(context: TabContext, selector: string | undefined): Promise<void> {
  if (selector === undefined || parseSelector(selector).kind !== 'ref') return;
  const found = await findAll(context, selector).catch(() => undefined);
  if (found?.matches[0]) await announceTarget(found.matches[0], selector);
}
