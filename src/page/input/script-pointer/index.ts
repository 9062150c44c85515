/** A mouse made by script, for when real input does not arrive. A page can tell it from a real one by `isTrusted`. */

import type { PageApi } from '../../../protocol/page/api.ts';
import type { Arrival, PointerStep } from '../../../protocol/page/input.ts';
import type { Point } from '../../../protocol/page/places.ts';
import { findTarget } from '../../dom/query.ts';
import { closest, hitTest, isWithin } from '../../dom/tree.ts';
import { onWindow } from '../../natives.ts';
import { noteInput } from '../../observe/driver-presence.ts';
import { hitOperates } from '../aim.ts';
import { notePressed, settleCapture, standInForPointerCapture } from './capture.ts';
import { fire, fireAndYield, fireCrossing, type PointerFacts } from './events.ts';
import { noteScriptInput, trackGestureNeeds } from './gesture-needs.ts';
import { showHoverOn } from './hover-styles.ts';
import { keepSlidersFromBrowser, type Pressing, pressOn, takeSliderPress } from './press.ts';

/** The bit in `MouseEvent.buttons` for each `MouseEvent.button`. */
const BUTTON_BITS = [1, 4, 2];

let position: Point = { x: 0, y: 0 };
let hovered: Element | undefined;
let unreadableSheets = 0;
/** `isMuted`: the page has prevented `pointerdown`, which leaves out the mouse events until the release. */
let press: (Pressing & { element: Element; button: number; count: number; isMuted: boolean }) | undefined;

export async function scriptPointer(
  ...[steps, { modifiers, target, isOwners = false }]: Parameters<PageApi['scriptPointer']>
): Promise<ReturnType<PageApi['scriptPointer']>> {
  const meant = target && findTarget(target);
  if (target && !meant) return { delivery: 'missed' };
  // A new gesture begins, and a dialog may have kept the last from ending.
  if (meant) dropScriptPress();
  const factsNow = (): PointerFacts => ({
    ...Object.fromEntries(modifiers.map((modifier) => [`${modifier}Key`, true])),
    clientX: position.x,
    clientY: position.y,
    buttons: press ? (BUTTON_BITS[press.button] ?? 0) : 0,
    isOwners,
  });
  let delivery: Arrival['delivery'] = 'nothing';
  for (const step of steps) {
    if (step.type === 'move') position = { x: step.x, y: step.y };
    const element = pointAt(factsNow());
    const isOnTarget = !meant?.isConnected || hitOperates(element, meant);
    // Moving there may itself have brought something else under the pointer.
    if (!isOnTarget && delivery !== 'pressed' && (step.type === 'down' || steps.length === 1))
      return { delivery: delivery === 'landed' ? delivery : 'missed', unreadableSheets };
    if (step.type === 'move') await move(element, factsNow());
    else if (step.type === 'down') await down(element, step, factsNow);
    const wasClicked = step.type === 'up' && (await up(element, factsNow));
    // The menu of a right click opens at the press, and often under the pointer.
    if (step.type === 'down' && step.button === 2) delivery = 'landed';
    if (step.type === 'down' && delivery !== 'landed') delivery = 'pressed';
    if ((wasClicked && isOnTarget) || (step.type === 'move' && steps.length === 1)) delivery = 'landed';
  }
  return { delivery, unreadableSheets };
}

/** Ends a press without telling the page. */
export function dropScriptPress(): void {
  press = undefined;
  notePressed(false);
}

/** Gives the element that the pointer's events go to now, once the page has heard of any crossing. */
function pointAt(facts: PointerFacts): Element {
  const element = settleCapture(facts) ?? hitTest(position.x, position.y) ?? document.documentElement;
  if (element === hovered) return element;
  const from = hovered?.isConnected ? hovered : undefined;
  hovered = element;
  unreadableSheets = showHoverOn(element);
  fireCrossing(from, element, facts);
  return element;
}

async function move(element: Element, facts: PointerFacts): Promise<void> {
  fire(element, 'pointermove', facts);
  if (press?.isMuted || (await fireAndYield(element, 'mousemove', facts))) press?.moveTo?.(position);
}

async function down(
  element: Element,
  { button, count = 1 }: PointerStep & { type: 'down' | 'up' },
  facts: () => PointerFacts,
) {
  noteInput();
  noteScriptInput();
  notePressed(true);
  press = { element, button, count, isMuted: false };
  const own = press;
  own.isMuted = !(await fireAndYield(element, 'pointerdown', facts(), { button, detail: count }));
  const isAllowed = !own.isMuted && (await fireAndYield(element, 'mousedown', facts(), { button, detail: count }));
  if ((isAllowed || takeSliderPress()) && element.isConnected)
    Object.assign(own, pressOn(element, facts(), button, count));
  if (button === 2) await fireAndYield(element, 'contextmenu', facts(), { button });
}

/** False if no click came of the press. */
async function up(element: Element, factsNow: () => PointerFacts): Promise<boolean> {
  if (!press) return false;
  const { button, count, isMuted, release, element: start } = press;
  press = undefined;
  const facts = factsNow();
  await fireAndYield(element, 'pointerup', facts, { button, detail: count });
  notePressed(false);
  settleCapture(facts);
  if (!isMuted) await fireAndYield(element, 'mouseup', facts, { button, detail: count });
  release?.();
  const shared = closest(hitTest(position.x, position.y), (each) => isWithin(start, each));
  if (!shared || !start.isConnected) return false;
  await fireAndYield(shared, button === 0 ? 'click' : 'auxclick', facts, { button, detail: count });
  if (button === 0 && count === 2) await fireAndYield(shared, 'dblclick', facts, { detail: count });
  return true;
}

export function setUpScriptPointer(): void {
  standInForPointerCapture();
  keepSlidersFromBrowser();
  trackGestureNeeds();
  // The real pointer takes over.
  onWindow(['pointermove'], ({ isTrusted }) => {
    if (!isTrusted || !hovered) return;
    hovered = undefined;
    showHoverOn(undefined);
  });
}
