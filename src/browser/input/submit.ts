import { ToolError } from '../../common/errors.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { type Located, waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { prefetchComparableOutline } from '../observe/baseline.ts';
import { logsOf } from '../observe/tab-logs.ts';
import { focusedFrame } from './keyboard.ts';
import { tryClick } from './pointer.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

/** `invalid` are the fields that fail validation. If there are none, the form was given to its page to send. */
interface Attempt {
  frame: Frame;
  invalid: string[];
}

export async function submit(context: TabContext, selector: string | undefined): Promise<Verdict> {
  const { frame, invalid } = await waitForElement(context, selector ?? (await focusedRef(context)), trySubmit);
  if (invalid.length > 0)
    return fellShort(['The form was not sent. These fields fail validation:', ...invalid].join('\n'));
  const watch = await startWatchIn(frame);
  await watch.settle(() => {
    frame.topIfSame.prefetch.submission();
    prefetchComparableOutline(context);
  });
  watch.markSettled();
  if (watch.openDialog) return qualified('A dialog has opened, and the form may be waiting for its answer.');
  // A page that has left can't be asked.
  const submission = (await unlessInterrupted(frame.topIfSame.seen.submission())) ?? 'made';
  if (submission === 'made' || frame.topIfSame.isLeaving) return DONE;
  if (submission === 'refused')
    return fellShort("The browser did not send it. A sandbox or the page's own policy forbids that.");
  const requests = logsOf(context.tab).network.since(watch.before.counts.network);
  return requests.some(({ kind, method }) => /^(fetch|xhr)$/.test(kind) && method !== 'GET')
    ? qualified("No submit event fired. The page's own script made a request, which may or may not hold the form.")
    : fellShort(
        'Its button was clicked, but the page stopped that and no submit event fired. See what it still needs.',
      );
}

/** By a real click on the form's button where it shows one, since pages hang their own handling on that. */
export async function trySubmit({ frame, target }: Located): Promise<Attempt | string> {
  const { invalid, button, form } = await frame.seen.planSubmit(target);
  const attempt = { frame: frame.pinned(), invalid };
  if (invalid.length > 0) return attempt;
  if (!button) {
    await startWatchIn(frame);
    await unlessInterrupted(frame.seen.requestSubmit(form));
    return attempt;
  }
  const outcome = await tryClick({ ...button, frame, target: button, rank: 0, visible: true });
  return typeof outcome === 'string' ? outcome : attempt;
}

async function focusedRef(context: TabContext): Promise<string> {
  const focused = await (await focusedFrame(context)).seen.focused();
  if (!focused)
    throw new ToolError('not_found', 'No field has the focus. Give the selector of the form, or of a field in it.');
  context.refs.recordShown(`[e${focused.ref}]`, context.scope.mentions);
  return `e${focused.ref}`;
}
