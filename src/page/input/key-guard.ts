/** Keeps an agent's keys from any element but the one that they are for, wherever the page moves the focus. */

import type { Arrival } from '../../protocol/page/input.ts';
import type { Likeness, Target } from '../../protocol/page/places.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { findLike } from '../dom/likeness.ts';
import { findTarget } from '../dom/query.ts';
import { labelWithRef } from '../dom/refs.ts';
import { focusedElement, isWithin } from '../dom/tree.ts';
import { onWindow } from '../natives.ts';
import { isAgentActing } from '../observe/driver-presence.ts';
import { kindOf } from './field-kinds.ts';

let guard: { meant: Element | undefined; like: Likeness | undefined; passed: number; hasStrayed: boolean } | undefined;

export function guardKeys(target: Target | null | undefined): void {
  const meant = target ? findTarget(target) : undefined;
  guard = target ? { meant, like: target.like, passed: 0, hasStrayed: false } : undefined;
}

/** Undefined unless keys were withheld. */
export function endKeyGuard(): Arrival | undefined {
  const { hasStrayed, passed = 0 } = guard ?? {};
  guard = undefined;
  const holder = hasStrayed && focusedElement();
  return hasStrayed
    ? { delivery: 'missed', stray: { passed, focus: holder ? labelWithRef(holder) : undefined } }
    : undefined;
}

/** Call for each stage of a key. Once one is refused, all that follow are. */
export function admitsKey(): boolean {
  if (!guard) return true;
  const drawnAnew = !guard.meant?.isConnected && findLike(guard.like);
  if (drawnAnew) {
    guard.meant = drawnAnew;
    if (!focusedElement()) {
      (drawnAnew as HTMLElement).focus({ preventScroll: true });
      getSelection()?.modify('move', 'forward', 'documentboundary');
    }
  }
  const { meant, passed } = guard;
  // A grid or a game may answer its first key by opening a field for the rest.
  const isFree = passed > 0 && meant && !kindOf(meant);
  guard.hasStrayed ||= !isFree && !(meant && hasFocus(meant));
  return !guard.hasStrayed;
}

export function hasFocus(element: Element): boolean {
  return isWithin(focusedElement(), shellOf(element) ?? element);
}

export function guardAgainstStrayKeys(): void {
  onWindow<KeyboardEvent>(['keydown', 'keypress', 'keyup'], (event) => {
    if (!guard || !isAgentActing()) return;
    // A handler of the keydown may have moved the focus. Enter and Tab are meant to.
    const isChecked = event.type === 'keydown' || (event.type === 'keypress' && event.key.length === 1);
    if (isChecked ? admitsKey() : !guard.hasStrayed) {
      if (event.type === 'keydown' && !/^(Shift|Control|Alt|Meta)$/.test(event.key)) guard.passed++;
      return;
    }
    if (event.type === 'keypress') guard.passed--;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
