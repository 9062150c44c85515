import type { DocumentStatus } from '../../protocol/page/watch.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';

/**
 * Brings the tab's load up to date with what its top document has just said, and tells whether another is on its way.
 * `isDoubted`: the browser is asked even if it has confirmed this document before.
 */
export async function isLoadPending(
  context: TabContext,
  status: DocumentStatus,
  { isDoubted = false, isOlderThanAction = true } = {},
): Promise<boolean> {
  const { top } = context;
  const { loading } = context.tab;
  const facts = { ...status, doc: top.doc, url: top.url, isLeaving: top.isLeaving };
  loading.see(facts);
  if (loading.phase !== 'shown' || isDoubted) loading.hear(await context.address(), facts);
  if (top.isLeaving && top.windowState === 'hidden') {
    const same = top.pinned().seen;
    await unlessInterrupted(
      loading.seemsAbandoned(facts, isOlderThanAction) ? same.noteLoadAbandoned() : same.passTurns(1),
    );
  }
  return loading.phase === 'pending';
}
