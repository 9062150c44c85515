import { ToolError } from '../../common/errors.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { type Located, waitForElement } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { focusedFrame } from './keyboard.ts';
import { tryClick } from './pointer.ts';

/** Gives the fields that fail validation. If there are none, the form was submitted. */
export async function submit(context: TabContext, selector: string | undefined): Promise<string[]> {
  const { invalid } = await waitForElement(context, selector ?? (await focusedRef(context)), submitFormOf);
  return invalid;
}

/** By a real click on the form's button where it shows one, since pages hang their own handling on that. */
async function submitFormOf({ frame, target }: Located): Promise<{ invalid: string[] } | string> {
  const plan = await frame.seen.planSubmit(target);
  if (plan.invalid.length > 0) return plan;
  if (!plan.button) {
    await startWatchIn(frame);
    await unlessInterrupted(frame.seen.requestSubmit(plan.form));
    return plan;
  }
  const outcome = await tryClick({ ...plan.button, frame, target: plan.button, rank: 0, visible: true });
  return typeof outcome === 'string' ? outcome : plan;
}

async function focusedRef(context: TabContext): Promise<string> {
  const focused = await (await focusedFrame(context)).seen.focused();
  if (!focused)
    throw new ToolError('not_found', 'No field has the focus. Give the selector of the form, or of a field in it.');
  context.refs.recordShown(`[e${focused.ref}]`, context.scope.mentions);
  return `e${focused.ref}`;
}
