/** Gets a person's step out of a frame that the step itself may replace or remove, as a submit does. */

import type { PersonsStep } from '../../protocol/owner/recording.ts';
import { BRIDGE_KEY } from '../../protocol/page/messages.ts';
import { bridgeOf } from '../dom/bridges.ts';
import { runsBeforePage } from '../injection.ts';
import { onWindow } from '../natives.ts';
import { reportEvent } from './outbox.ts';

const NOTICE = `${BRIDGE_KEY}:step at `;

export function deliverStep(step: PersonsStep): void {
  const isSafeHere = runsBeforePage || window === top;
  const topBridge = isSafeHere ? undefined : bridgeOf(top);
  if (topBridge) topBridge.takeStep(step);
  else reportEvent({ type: 'step', step });
  // Another origin is told only that there was one, so that its loss can be noted.
  if (!isSafeHere && !topBridge) top?.postMessage(NOTICE + step.at, '*');
}

export function hearOfStepsInFrames(): void {
  onWindow<MessageEvent>(['message'], (event) => {
    if (typeof event.data !== 'string' || !event.data.startsWith(NOTICE)) return;
    event.stopImmediatePropagation();
    reportEvent({ type: 'step-in-frame', at: Number(event.data.slice(NOTICE.length)) });
  });
}
