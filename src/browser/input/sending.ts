/** Real input on its way to the page, and the check that it arrived. */

import type { TabBackend } from '../../engine/tab-backend.ts';
import type { InputDelivery, Modifier, Point, PointerStep } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';

const LATE_INPUT_MS = 300;

export function moveTo({ x, y }: Point): PointerStep {
  return { type: 'move', x, y };
}

/** The driver sends nothing for a move to where the pointer is already. */
export function approach(point: Point): PointerStep[] {
  return [moveTo({ x: Math.max(point.x - 1, 0), y: point.y }), moveTo(point)];
}

export function sendPointer(context: TabContext, steps: PointerStep[], held: Modifier[] = []): Promise<void> {
  return sendInput(context, (backend, onSent) => backend.sendPointer(steps, held, onSent));
}

/** A tab that closes itself under the input has received it. */
async function sendInput(
  context: TabContext,
  send: (backend: TabBackend, onSent: () => void) => Promise<void>,
): Promise<void> {
  let wasSent = false;
  const onSent = () => {
    wasSent = true;
  };
  await context
    .send((backend) => send(backend, onSent))
    .catch((error) => {
      if (!wasSent || !isInterruption(error) || error.code === 'dialog_open') throw error;
    });
}

/** A page that navigates, closes or opens a dialog at once can't tell what it received, and has clearly reacted. */
export async function waitForArrival(frame: Frame): Promise<InputDelivery> {
  const ask = async () => {
    const landing = (await unlessInterrupted(frame.seen.landing())) ?? 'landed';
    return landing !== 'nothing' && landing;
  };
  return (await poll(ask, LATE_INPUT_MS, frame.context.scope.signal)) ?? 'nothing';
}

export function sendRealKeys({ context, path }: Frame, keys: string[], held: Modifier[]): Promise<void> {
  return sendInput(context, (backend, onSent) => backend.sendKeys(path, keys, held, onSent));
}
