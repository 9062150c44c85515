import { closest, isWithin, parentOf } from '../../dom/tree.ts';
import { enterAction } from '../../observe/activity.ts';
import { markAsOwnerEvent } from '../owner-events.ts';

/** WebKit's id for the mouse. */
export const POINTER_ID = 1;

const PROMISE_ROUNDS = 20;

/** What all events of one step share. */
export interface PointerFacts extends EventModifierInit {
  clientX: number;
  clientY: number;
  buttons: number;
  isOwners: boolean;
}

const made = new WeakSet<Event>();

export function isScriptPointerEvent(event: Event): boolean {
  return made.has(event);
}

/** False if the page prevents the default. */
export function fire(target: Element, type: string, facts: PointerFacts, more: MouseEventInit = {}): boolean {
  const isPointerEvent = /pointer/.test(type);
  // A disabled control swallows what a button does.
  if (/click|mousedown|mouseup/.test(type) && closest(target, isDisabledControl)) return true;
  const travels = !/enter|leave/.test(type);
  const init = {
    ...facts,
    bubbles: travels,
    composed: travels,
    cancelable: travels && !/capture|cancel/.test(type),
    view: window,
    screenX: facts.clientX + screenX,
    screenY: facts.clientY + screenY,
    button: isPointerEvent ? -1 : 0,
    pointerId: POINTER_ID,
    pointerType: 'mouse',
    isPrimary: true,
    pressure: facts.buttons ? 0.5 : 0,
    ...more,
  };
  const event = new (isPointerEvent || /^(click|auxclick|contextmenu)/.test(type) ? PointerEvent : MouseEvent)(
    type,
    init,
  );
  made.add(event);
  enterAction();
  return target.dispatchEvent(facts.isOwners ? markAsOwnerEvent(event) : event);
}

/** As `fire`, and then lets the page's promises run, as they do between real events. */
export async function fireAndYield(...given: Parameters<typeof fire>): Promise<boolean> {
  const isAllowed = fire(...given);
  // Not a task of its own, which would end the real key's gesture.
  for (let round = 0; round < PROMISE_ROUNDS; round++) await undefined;
  return isAllowed;
}

function isDisabledControl(element: Element): boolean {
  return element.matches('button:disabled,input:disabled,select:disabled,textarea:disabled');
}

/** The innermost first. */
export function withAncestors(element: Element | undefined): Element[] {
  const chain: Element[] = [];
  for (let each = element; each; each = parentOf(each)) chain.push(each);
  return chain;
}

/** Tells both elements, and those around only one of them, that the pointer has crossed over. */
export function fireCrossing(from: Element | undefined, to: Element, facts: PointerFacts): void {
  const left = withAncestors(from).filter((each) => !isWithin(to, each));
  const entered = withAncestors(to).filter((each) => !isWithin(from, each));
  const fireBoth = (target: Element, type: string, related: Element | undefined) => {
    for (const kind of ['pointer', 'mouse']) fire(target, kind + type, facts, { relatedTarget: related ?? null });
  };
  if (from) fireBoth(from, 'out', to);
  for (const each of left) fireBoth(each, 'leave', to);
  fireBoth(to, 'over', from);
  for (const each of entered.reverse()) fireBoth(each, 'enter', from);
}
