/** A press that lasts for several commands. Whatever happens meanwhile, the button comes up again. */

import type { InputDelivery, Point, PointerInput } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Frame } from '../core/tab-context.ts';
import type { Aimed } from './aim.ts';
import { notePress, outwaitDoubleClick } from './last-press.ts';
import { canBeReal, noteDelivery, pointerArrives, refuseIfCovered } from './real-input.ts';
import { pointByScript, runPrepared } from './script-pointer.ts';
import { moveTo, sendPointer, waitForArrival } from './sending.ts';

/** The point is in the top document's viewport. */
export type Move = (to: Point) => Promise<unknown>;
type Button = Pick<PointerInput, 'button' | 'modifiers'>;

/** `missed`: the press would have hit another element, and nothing has happened. */
export async function whilePressed(
  aimed: Aimed,
  button: Button,
  during: (move: Move) => Promise<unknown>,
): Promise<Extract<InputDelivery, 'landed' | 'missed'>> {
  const { profile, scope } = aimed.frame.context;
  const mayBeReal = canBeReal(aimed, button.button, button.modifiers) && (await pointerArrives(aimed));
  const real = mayBeReal && (await profile.pointer.run(() => pressForReal(aimed, button, during), scope.signal));
  if (real === 'nothing') await refuseIfCovered(aimed, 'click');
  const delivery = real && real !== 'nothing' ? real : await pressByScript(aimed, button, during);
  return delivery === 'missed' ? delivery : 'landed';
}

async function pressForReal(
  { frame, target, point }: Aimed,
  { button, modifiers }: Button,
  during: (move: Move) => Promise<unknown>,
): Promise<InputDelivery> {
  const { context } = frame;
  await outwaitDoubleClick(context, point);
  await frame.seen.expectInput('click', target);
  let delivery: InputDelivery = 'nothing';
  try {
    await sendPointer(context, [moveTo(point), { type: 'down', button }], modifiers);
    delivery = await waitForArrival(frame);
    noteDelivery(context, delivery !== 'nothing');
    if (delivery === 'missed') await frame.seen.withholdRelease(true);
    else if (delivery !== 'nothing') await during((to) => sendPointer(context, [moveTo(to)]));
    return delivery;
  } finally {
    await unlessInterrupted(sendPointer(context.despiteCancellation(), [{ type: 'up', button }], modifiers));
    if (delivery !== 'nothing') notePress(context.tab, point);
  }
}

/** As with a real press, the frame in which it began gets all of it. */
async function pressByScript(
  aimed: Aimed,
  { button, modifiers }: Button,
  during: (move: Move) => Promise<unknown>,
): Promise<InputDelivery> {
  const { frame } = aimed;
  try {
    const delivery = await pointByScript(aimed, [moveTo(aimed.pointInFrame), { type: 'down', button }], modifiers);
    if (delivery !== 'missed')
      await during((to) => frame.seen.scriptPointer([moveTo(inFrameOf(aimed, to))], { modifiers }));
    return delivery;
  } finally {
    const same = frame.pinned(frame.context.despiteCancellation());
    const preparing = same.seen.preparePointer([{ type: 'up', button }], { modifiers });
    await unlessInterrupted(preparing.then(() => runPrepared(same, true)));
  }
}

export function inFrameOf({ point, pointInFrame }: Aimed, { x, y }: Point): Point {
  return { x: x - point.x + pointInFrame.x, y: y - point.y + pointInFrame.y };
}

/** Keeps calling the page, since a hidden one runs its timers only then. Ends early if the page reacts by leaving. */
export async function holdFor(frame: Frame, ms: number): Promise<void> {
  const hasGone = async () => (await unlessInterrupted(frame.seen.nextFrame().then(() => false))) ?? true;
  await poll(hasGone, ms, frame.context.scope.signal);
}
