/** Whether the pointer can be real. Safari takes a real one only while it is the active app, which it seldom is. */

import { ToolError } from '../../common/errors.ts';
import type { Arrival } from '../../protocol/page/input.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Aimed } from './aim.ts';
import { approach, arrivalIn, sendPointer } from './sending.ts';

const FOCUS_WAIT_MS = 1500;

/** Goes by the call's last look at the top document, and so costs no command while the window is in front or behind. */
export async function pointerArrives(aimed: Aimed): Promise<boolean> {
  const { top, profile } = aimed.frame.context;
  if (profile.traits.inputNeedsFocus && top.windowState !== 'front') return false;
  // The page claims the focus, as it did when input was lost. A move shows harmlessly whether that has passed.
  return !profile.session.losesInput || (await moveForReal(aimed, false)) !== 'nothing';
}

export async function moveForReal(
  { frame, ref, point, pointInFrame }: Aimed,
  mustHit: boolean,
): Promise<Arrival['delivery']> {
  const { profile } = frame.context;
  await (mustHit ? frame.seen.expectPointer('hover', { ref }, pointInFrame) : frame.seen.expectPointer('hover'));
  await profile.pointer.drained();
  await sendPointer(frame.context, approach(point));
  const { delivery } = await arrivalIn(frame);
  profile.session.losesInput = delivery === 'nothing';
  return delivery;
}

/** Real input that did not arrive may have gone into a frame that slid over the element. Then it must not be made again. */
export async function refuseIfCovered({ frame, ref }: Aimed, gesture: 'click' | 'hover'): Promise<void> {
  const again = await frame.seen.aim({ ref }, { mayBeDisabled: gesture === 'hover' });
  if ('problem' in again)
    throw new ToolError('not_actionable', `The ${gesture} did not arrive: ${again.problem}. Read the page.`);
}

/** Brings the browser forward for `use` and gives the focus back. Undefined, with nothing done, if it does not come. */
export async function whileInFront<Result>(
  context: TabContext,
  use: () => Promise<Result>,
): Promise<Result | undefined> {
  const { top, profile } = context;
  const giveBack = await profile.backend?.bringForward?.();
  if (!giveBack) return undefined;
  try {
    const isInFront = () => top.current.ping().then(() => top.windowState === 'front');
    return (await context.wait(isInFront, FOCUS_WAIT_MS)) ? await use() : undefined;
  } finally {
    await giveBack();
  }
}
