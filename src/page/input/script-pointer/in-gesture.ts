/**
 * A page may open a window or use the clipboard, and another site's frame may take the focus, only after real input.
 * Real keys arrive even where a real pointer does not.
 * So the daemon presses Shift, which is kept from the page, and the click is made during that key.
 */

import type { PageApi } from '../../../protocol/page/api.ts';
import { focusWindow, now, onWindow } from '../../natives.ts';
import { noteGesture } from './gesture-needs.ts';
import { scriptPointer } from './index.ts';

const KEY_WAIT_MS = 3000;

type Steps = Parameters<PageApi['scriptPointer']>;

let prepared: { steps: Steps; outcome?: ReturnType<typeof scriptPointer> } | undefined;
let keyExpectedUntil = 0;

export function preparePointer(...steps: Steps): void {
  const usesButton = steps[0].some(({ type }) => type !== 'move');
  prepared = { steps };
  keyExpectedUntil = 0;
  if (usesButton) expectGestureKey();
}

export function expectGestureKey(): void {
  // Keys go to the frame that the driver entered last, unless this one takes the focus.
  focusWindow();
  keyExpectedUntil = now() + KEY_WAIT_MS;
}

/** If the key has not come, the steps are made without it. */
export function finishPointer(): ReturnType<typeof scriptPointer> {
  const { steps, outcome } = prepared ?? {};
  prepared = undefined;
  if (!steps) throw new Error('no input was prepared');
  if (!outcome) keyExpectedUntil = Math.min(keyExpectedUntil, now() + 200);
  return outcome ?? scriptPointer(...steps);
}

export function awaitGestureKey(): void {
  onWindow<KeyboardEvent>(['keydown', 'keyup'], (event) => {
    if (!event.isTrusted || event.key !== 'Shift' || now() > keyExpectedUntil) return;
    event.stopImmediatePropagation();
    if (event.type === 'keyup') keyExpectedUntil = 0;
    else if (prepared && !prepared.outcome) {
      noteGesture(true);
      prepared.outcome = scriptPointer(...prepared.steps).finally(() => noteGesture(false));
    }
  });
}
