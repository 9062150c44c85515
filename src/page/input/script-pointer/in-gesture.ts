/**
 * A page may open a window or use the clipboard, and another site's frame may take the focus, only after real input.
 * Real keys arrive even where a real pointer does not.
 * So the daemon presses Shift, which is kept from the page, and the click is made during that key.
 */

import { AFTER_LOOK_MS, INPUT_EXPECTED_MS } from '../../../common/times.ts';
import type { PageApi } from '../../../protocol/page/api.ts';
import type { Arrival } from '../../../protocol/page/input.ts';
import { changeIn, resolveTarget } from '../../dom/query.ts';
import { forgetRows } from '../../dom/rows.ts';
import { focusWindow, now, onWindow } from '../../natives.ts';
import { expectInput, identityOf, landing } from '../landing.ts';
import { noteGesture } from './gesture-needs.ts';
import { scriptPointer } from './index.ts';

type Steps = Parameters<PageApi['scriptPointer']>;

let prepared: { run(): Promise<Arrival>; outcome?: Promise<Arrival> } | undefined;
let keyExpectedUntil = 0;

export function preparePointer(...[steps, options]: Steps): void {
  const element = options.target && resolveTarget(options.target);
  const identity = element && identityOf(element);
  const run = async (): Promise<Arrival> => {
    forgetRows();
    const hasChanged = element && identity && steps.length > 1 && changeIn(element, identity);
    return hasChanged ? { delivery: 'missed' } : scriptPointer(steps, options);
  };
  prepared = { run };
  keyExpectedUntil = 0;
  if (landing()) expectInput(undefined, undefined);
  if (steps.some(({ type }) => type !== 'move')) expectGestureKey();
}

export function expectGestureKey(): void {
  // Keys go to the frame that the driver entered last, unless this one takes the focus.
  focusWindow();
  keyExpectedUntil = now() + INPUT_EXPECTED_MS;
}

export function hasPreparedPointer(): boolean {
  return prepared !== undefined;
}

export function dropPreparedPointer(): void {
  prepared = undefined;
  keyExpectedUntil = 0;
}

/** If the key has not come, the steps are made without it. */
export async function finishPointer(): Promise<Arrival> {
  const { run, outcome } = prepared ?? {};
  prepared = undefined;
  if (!outcome) keyExpectedUntil = Math.min(keyExpectedUntil, now() + AFTER_LOOK_MS);
  return outcome ?? run?.() ?? { delivery: 'nothing' };
}

export function awaitGestureKey(): void {
  onWindow<KeyboardEvent>(['keydown', 'keyup'], (event) => {
    if (!event.isTrusted || event.key !== 'Shift' || now() > keyExpectedUntil) return;
    event.stopImmediatePropagation();
    if (event.type === 'keyup') keyExpectedUntil = 0;
    else if (prepared && !prepared.outcome) {
      noteGesture(true);
      prepared.outcome = prepared.run().finally(() => noteGesture(false));
    }
  });
}
