/** Pointer input that the page script makes. */

import { plural } from '../../common/text.ts';
import type { InputDelivery, Modifier, PageApi, PointerStep } from '../../protocol/page/api.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Frame } from '../core/tab-context.ts';
import { prefetchFirstLook, watchOf } from '../observe/action-watch.ts';
import type { Aimed } from './aim.ts';
import { canBeReal, remarkOnScriptInput } from './real-input.ts';
import { sendRealKeys } from './sending.ts';

/** Ends as real input would: `missed` if it was withheld because it would have hit another element. */
export async function pointByScript(
  aimed: Aimed,
  steps: PointerStep[],
  modifiers: Modifier[] = [],
): Promise<InputDelivery> {
  const { frame, target } = aimed;
  const { remarks } = frame.context.scope;
  await frame.seen.preparePointer(steps, { modifiers, target });
  if (steps.every((step) => step.type === 'move' || canBeReal(aimed, step.button, modifiers)))
    remarkOnScriptInput(frame.context);
  else remarks.push('The input was made by script, as such a click always is.');
  const outcome = await runPrepared(
    frame,
    steps.some(({ type }) => type !== 'move'),
  );
  const sheets = Number(outcome?.unreadableSheets);
  if (sheets > 0 && steps.every(({ type }) => type === 'move'))
    remarks.push(`The :hover rules of ${plural(sheets, 'style sheet')} from another origin were not applied.`);
  return outcome?.delivery ?? 'landed';
}

/**
 * Call after `preparePointer`. `asGesture`: the steps run during a real key, which lets the page do what needs real input.
 * Undefined if the page has reacted by leaving, or with a dialog.
 */
export async function runPrepared(
  frame: Frame,
  asGesture: boolean,
): Promise<ReturnType<PageApi['finishPointer']> | undefined> {
  if (asGesture) await sendRealKeys(frame, ['Shift'], []);
  if (asGesture && watchOf(frame.context)) prefetchFirstLook(frame);
  return unlessInterrupted(frame.seen.finishPointer());
}
