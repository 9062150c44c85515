/** Whether an agent's input has reached the element that it was for, whichever way it was made. */

import { ARRIVAL_TURNS, INPUT_EXPECTED_MS } from '../../common/times.ts';
import type { Arrival } from '../../protocol/page/input.ts';
import type { Point, Target } from '../../protocol/page/places.ts';
import { passTurns } from '../clock.ts';
import { resolveTarget } from '../dom/query.ts';
import { focusWindow } from '../natives.ts';
import { dismissDialogsFor, expectAgentsInput } from '../observe/driver-presence.ts';
import { untilLeaving } from '../observe/lifecycle.ts';
import { endKeyGuard, guardKeys } from './key-guard.ts';
import { endExpectation, expectInput, landing } from './landing.ts';
import { dropPreparedPointer, finishPointer, hasPreparedPointer } from './script-pointer/in-gesture.ts';

export function expectPointer(gesture: 'click' | 'hover', target?: Target, point?: Point): void {
  expectAgentsInput(INPUT_EXPECTED_MS);
  dropPreparedPointer();
  expectInput(gesture, target && resolveTarget(target), point);
}

export function expectKeys(meant: Target | null, dismissesDialogs: boolean): void {
  expectAgentsInput(INPUT_EXPECTED_MS);
  dismissDialogsFor(dismissesDialogs ? INPUT_EXPECTED_MS : 0);
  // Keys go to the frame that the driver entered last, unless this one takes the focus.
  focusWindow();
  guardKeys(meant);
  expectInput('keys', undefined);
}

export function isInputExpected(): boolean {
  return hasPreparedPointer() || landing() !== undefined;
}

export async function arrival(): Promise<Arrival> {
  if (hasPreparedPointer()) return finishPointer();
  await untilLeaving(passTurns(ARRIVAL_TURNS, () => landing() !== 'nothing'));
  dismissDialogsFor(0);
  const delivery = endExpectation();
  return endKeyGuard() ?? { delivery };
}

/** The action has failed or is over, so whatever input comes now is the owner's. */
export function expectOwnersInput(): void {
  expectAgentsInput(0);
  dismissDialogsFor(0);
  dropPreparedPointer();
  endKeyGuard();
  if (landing()) expectInput(undefined, undefined);
}
