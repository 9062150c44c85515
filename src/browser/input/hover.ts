import { ToolError } from '../../common/errors.ts';
import type { InputDelivery, Point } from '../../protocol/page/api.ts';
import { waitForElement } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';
import { type Aimed, aimAtPoint, takeAim } from './aim.ts';
import { noteDelivery, pointerArrives, refuseIfCovered } from './real-input.ts';
import { pointByScript } from './script-pointer.ts';
import { approach, moveTo, sendPointer, waitForArrival } from './sending.ts';
import { DONE, type Verdict } from './verdict.ts';

/** `offset` is from the element's top-left. */
export function hover(context: TabContext, selector: string, offset?: Point): Promise<Verdict> {
  return waitForElement(context, selector, async (element) => {
    const aimed = await takeAim(element, { mustBeEnabled: false, offsets: offset && [offset] });
    return typeof aimed === 'string' ? aimed : hoverAimed(aimed);
  });
}

export async function hoverAt(context: TabContext, point: Point): Promise<Verdict> {
  const outcome = await hoverAimed(await aimAtPoint(context, point, false));
  if (typeof outcome !== 'string') return outcome;
  throw new ToolError('not_actionable', `The hover did not arrive: ${outcome}. Take a new screenshot.`);
}

async function hoverAimed(aimed: Aimed): Promise<Verdict | string> {
  const real = (await pointerArrives(aimed)) && (await hoverForReal(aimed));
  if (real === 'nothing') await refuseIfCovered(aimed, 'hover');
  const delivery = real && real !== 'nothing' ? real : await pointByScript(aimed, [moveTo(aimed.pointInFrame)]);
  return delivery === 'missed' ? `another element keeps moving under the pointer at ${aimed.label}` : DONE;
}

async function hoverForReal({ frame, target, point, pointInFrame }: Aimed): Promise<InputDelivery> {
  const { context } = frame;
  await frame.seen.expectInput('hover', target, pointInFrame);
  await context.profile.pointer.drained();
  await sendPointer(context, approach(point));
  const delivery = await waitForArrival(frame);
  noteDelivery(context, delivery !== 'nothing');
  return delivery;
}
