/** One press of a key, and the events that tell the page of it. */

import type { Modifier } from '../../../protocol/page/input.ts';
import { focusedElement, isFrame } from '../../dom/tree.ts';
import { markAsOwnerEvent } from '../owner-events.ts';
import { charCodeOf, codesOf, identifierOf, isCharacter, isMac, modifierOf } from './layout.ts';

export interface Stroke {
  key: string;
  held: Modifier[];
  isOwners: boolean;
}

export function keyTarget(): HTMLElement {
  return (focusedElement() as HTMLElement | undefined) ?? document.body ?? document.documentElement;
}

export const isShifted = ({ held }: Stroke) => held.includes('shift');
export const isShortcut = ({ held }: Stroke) => held.some((each) => each !== 'shift');

/** On a Mac, Option only chooses the character. */
export function typesCharacter({ key, held }: Stroke): boolean {
  return isCharacter(key) && held.every((each) => each === 'shift' || (each === 'alt' && isMac()));
}

/** Such as `ctrl+ArrowLeft` or `meta+z`, by which the tables know a stroke. Shift is left out. */
export function chordOf({ key, held }: Stroke): string {
  return [...held.filter((each) => each !== 'shift').sort(), isCharacter(key) ? key.toLowerCase() : key].join('+');
}

export function fire({ isOwners }: Stroke, target: Element, event: Event): boolean {
  return target.dispatchEvent(isOwners ? markAsOwnerEvent(event) : event);
}

export function fireValueChange(stroke: Stroke, control: Element): void {
  for (const type of ['input', 'change'])
    fire(stroke, control, new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** False if the page prevented the default. Awaiting it lets promise callbacks run, as they do after a real event. */
export async function fireKey(type: 'keydown' | 'keypress' | 'keyup', stroke: Stroke, isEngines = false) {
  const target = keyTarget();
  // After a Tab into a frame, this document hears no more of the key.
  if (type === 'keyup' && isFrame(target)) return true;
  return fire(stroke, target, keyEvent(type, stroke, isEngines));
}

/** Unless the event is meant for the engine, only the page's scripts can see which key it is. */
export function keyEvent(type: string, { key, held }: Stroke, isEngines: boolean): KeyboardEvent {
  const { code, keyCode } = codesOf(key);
  const charCode = type === 'keypress' ? charCodeOf(key) : 0;
  const which = charCode || keyCode;
  const identity = { key, charCode, keyCode: which, which, keyIdentifier: charCode ? '' : identifierOf(key) };
  const own = modifierOf(key);
  const down = own && type === 'keydown' ? [...held, own] : held;
  const event = new KeyboardEvent(type, {
    ...{ bubbles: true, cancelable: true, composed: true, view: window, code, location: own ? 1 : 0 },
    ...Object.fromEntries(down.map((modifier) => [`${modifier}Key`, true])),
    ...(isEngines && identity),
  });
  for (const [name, value] of Object.entries(identity))
    Object.defineProperty(event, name, { value, configurable: true });
  return event;
}
