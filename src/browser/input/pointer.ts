/** Clicks and hovers, checked on arrival. */

import { SLOW_PRESS_MS } from '../../common/times.ts';
import { type Arrival, type PointerInput, stepsOfClick } from '../../protocol/page/input.ts';
import type { Point } from '../../protocol/page/places.ts';
import type { Needs } from '../../protocol/page/watch.ts';
import { DONE, noted, type Verdict } from '../core/findings.ts';
import { DialogOpen, DocumentGone, unlessInterrupted } from '../core/interruptions.ts';
import { releaseLeftovers } from '../core/leftover-input.ts';
import { nameOf, Retry } from '../core/locate.ts';
import type { Frame } from '../core/tab-context.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import { type Action, cutOff } from './action.ts';
import { type Aimed, aimAt, onceAtPoint } from './aim.ts';
import { holdFor, notePress, outwaitDoubleClick, whilePressed } from './press.ts';
import { moveForReal, pointerArrives, refuseIfCovered, whileInFront } from './real-input.ts';
import { arrivalIn, canBeReal, moveTo, pointByScript, sendPointer } from './sending.ts';

const SINGLE_CLICK: PointerInput = { button: 0, count: 1, modifiers: [] };

type Delivery = Arrival['delivery'];

/** With a selector, the point is an offset from that element's top-left. */
export type Place = { selector: string; point?: Point | undefined } | { selector: undefined; point: Point };

export function click(action: Action, place: Place, input = SINGLE_CLICK): Promise<Verdict> {
  const { selector, point } = place;
  const needs = { offsets: point && [point], click: clickNeeds(action, input) };
  return action.run({
    prepare:
      selector === undefined
        ? onceAtPoint(action, place.point, true)
        : () => aimToClick(action, () => aimAt(action, selector, needs)),
    async commit(aimed) {
      action.watch.seesAllPopups = input.button === 0;
      return press(action, aimed, input);
    },
    verify({ inner }, delivery) {
      if (!delivery) return cutOff(action, 'the click');
      if (delivery === 'pressed')
        return noted('The press landed, but the element moved or went before the release, so it got no click event.');
      if (!inner) return DONE;
      return noted(
        inner.isAvoided
          ? `The click kept clear of ${inner.name} in its middle. Click that if you meant it.`
          : `The click went to ${inner.name} inside it.`,
      );
    },
  });
}

export function clickNeeds({ context }: Action, input = SINGLE_CLICK): Needs['click'] {
  return { ...input, byScriptBehind: Boolean(context.profile.traits.inputNeedsFocus) };
}

async function aimToClick(action: Action, aim: () => Promise<Aimed | Retry>): Promise<Aimed | Retry> {
  const aimed = await aim();
  // Restoring the login of the link's site takes a while, and the page may have moved meanwhile.
  const hasRestored =
    !(aimed instanceof Retry) && (await loginHooksOf(action.context)?.prepare(action.context, aimed.link));
  return hasRestored ? aim() : aimed;
}

/** A commit: clicks what has been aimed at. */
export async function press(action: Action, aimed: Aimed, input = SINGLE_CLICK): Promise<Delivery | Retry> {
  const { holdMs } = input;
  const delivery = await (holdMs
    ? whilePressed(aimed, input, () => holdFor(aimed.frame, holdMs))
    : deliverClick(action, aimed, input));
  if (aimed.hasNativeList && delivery !== 'missed')
    action.context.scope.remarks.push('Its list is native and stays shut. Choose an option with fill.');
  return unlessMissed(aimed, delivery);
}

export function unlessMissed(aimed: Aimed, delivery: Delivery): Delivery | Retry {
  return delivery === 'missed'
    ? new Retry({ problem: `another element keeps moving under the pointer at ${nameOf(aimed)}` })
    : delivery;
}

async function deliverClick(action: Action, given: Aimed, input: PointerInput): Promise<Delivery> {
  const { context } = action;
  const { tab, profile, scope } = context;
  const needsScript =
    !canBeReal(given, input.button, input.modifiers) || (input.count > 1 && profile.traits.makesNoDoubleClick);
  // The agent repeats a click by script that the page ignored, or that the browser found too little.
  const last = tab.memory.clickByScript;
  const mayComeForward = scope.settings.safari_focus === 'when-needed' && last?.ref === given.ref && last.wasInVain;
  tab.memory.clickByScript = undefined;
  // Any other pointer input first would use up what the page has been readied for.
  const { expects: _, ...unready } = given;
  const aimed = profile.session.losesInput || mayComeForward ? unready : given;
  // In the top document, the first look of the wait also tells where the click landed.
  const arrival = async (): Promise<Arrival> => {
    if (aimed.frame.parent) return arrivalIn(aimed.frame);
    await action.watch.look(action.question);
    return action.watch.seen.arrival ?? { delivery: 'landed' };
  };
  const forReal = () => clickForReal(aimed, input, arrival);
  const real = needsScript
    ? undefined
    : (await pointerArrives(aimed))
      ? await forReal()
      : mayComeForward && (await whileInFront(context, forReal));
  if (real && real !== 'nothing') return real;
  if (real) await refuseIfCovered(aimed, 'click');
  tab.memory.clickByScript = { ref: aimed.ref };
  return (
    await pointByScript(real ? unready : aimed, stepsOfClick(aimed.pointInFrame, input), input.modifiers, arrival)
  ).delivery;
}

async function clickForReal(
  { frame, ref, point, expects }: Aimed,
  input: PointerInput,
  arrival: () => Promise<Arrival>,
): Promise<Delivery> {
  const { context } = frame;
  const hasWaited = await outwaitDoubleClick(context, point);
  if (expects !== 'real' || hasWaited) await frame.seen.expectPointer('click', { ref });
  await context.profile.pointer.drained();
  let isHeld = false;
  await sendPointer(context, stepsOfClick(point, input), input.modifiers, (pressMs) => {
    isHeld = pressMs > SLOW_PRESS_MS;
    return !isHeld;
  });
  notePress(context.tab, point);
  if (isHeld) await releaseInSamePage(frame);
  const { delivery } = await arrival();
  context.profile.session.losesInput = delivery === 'nothing';
  return delivery;
}

/** A load that began after the aim holds the press back until the next page is there. That page must get no click. */
async function releaseInSamePage(frame: Frame): Promise<void> {
  const { context } = frame;
  try {
    await frame.seen.ping();
  } catch (error) {
    // A dialog has opened at the press, and the release waits for the next action.
    if (error instanceof DialogOpen) return;
    if (error instanceof DocumentGone) await releaseLeftovers(context);
    throw error;
  }
  await unlessInterrupted(context.send((backend) => backend.releaseInput()));
}

export function hover(action: Action, place: Place): Promise<Verdict> {
  const { selector, point } = place;
  return action.run({
    prepare:
      selector === undefined
        ? onceAtPoint(action, place.point, false)
        : () => aimAt(action, selector, { mayBeDisabled: true, offsets: point && [point] }),
    async commit(aimed) {
      const real = (await pointerArrives(aimed)) && (await moveForReal(aimed, true));
      if (real === 'nothing') await refuseIfCovered(aimed, 'hover');
      return unlessMissed(
        aimed,
        real && real !== 'nothing' ? real : (await pointByScript(aimed, [moveTo(aimed.pointInFrame)])).delivery,
      );
    },
    verify: (_, delivery) => (delivery ? DONE : cutOff(action, 'the hover')),
  });
}
