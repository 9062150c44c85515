/** A press that lasts for several commands. Whatever happens meanwhile, the button comes up again. */

import { setTimeout as sleep } from 'node:timers/promises';
import { DOUBLE_CLICK_MS } from '../../common/times.ts';
import type { Arrival, PointerInput } from '../../protocol/page/input.ts';
import { isSameSpot, type Point } from '../../protocol/page/places.ts';
import { poll } from '../../system/waiting.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import type { Aimed } from './aim.ts';
import { pointerArrives, refuseIfCovered } from './real-input.ts';
import { arrivalIn, canBeReal, moveTo, pointByScript, runPrepared, sendPointer } from './sending.ts';

/** The point is in the top document's viewport. */
export type Move = (to: Point) => Promise<unknown>;

type Button = Pick<PointerInput, 'button' | 'modifiers'>;
type During = (move: Move) => Promise<unknown>;

/** `missed`: the press would have hit another element, and nothing has happened. */
export async function whilePressed(
  { expects: _, ...aimed }: Aimed,
  button: Button,
  during: During,
): Promise<'landed' | 'missed'> {
  const { profile, scope } = aimed.frame.context;
  const mayBeReal = canBeReal(aimed, button.button, button.modifiers) && (await pointerArrives(aimed));
  const real = mayBeReal && (await profile.pointer.run(() => pressForReal(aimed, button, during), scope.signal));
  if (real === 'nothing') await refuseIfCovered(aimed, 'click');
  const delivery = real && real !== 'nothing' ? real : await pressByScript(aimed, button, during);
  return delivery === 'missed' ? delivery : 'landed';
}

async function pressForReal(
  { frame, ref, point }: Aimed,
  { button, modifiers }: Button,
  during: During,
): Promise<Arrival['delivery']> {
  const { context } = frame;
  await outwaitDoubleClick(context, point);
  await frame.seen.expectPointer('click', { ref });
  let delivery: Arrival['delivery'] = 'nothing';
  try {
    await sendPointer(context, [moveTo(point), { type: 'down', button }], modifiers);
    ({ delivery } = await arrivalIn(frame));
    context.profile.session.losesInput = delivery === 'nothing';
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
  during: During,
): Promise<Arrival['delivery']> {
  const { frame } = aimed;
  try {
    const { delivery } = await pointByScript(aimed, [moveTo(aimed.pointInFrame), { type: 'down', button }], modifiers);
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

export function notePress({ memory }: Tab, point: Point): void {
  memory.lastPress = { ...point, until: Date.now() + DOUBLE_CLICK_MS };
}

/** Another press on the spot of the last would make a double click of it. Says whether there was a wait. */
export async function outwaitDoubleClick({ tab, scope }: TabContext, point: Point): Promise<boolean> {
  const { lastPress } = tab.memory;
  const left = lastPress && isSameSpot(point, lastPress) ? lastPress.until - Date.now() : 0;
  if (left > 0) await sleep(left, undefined, { signal: scope.signal });
  return left > 0;
}
