/** Hovering and dragging. */
import { ToolError } from '../../common/errors.ts';
import type { InputDelivery, Point, PointerStep } from '../../protocol/page/api.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { type Aimed, pointOnScreen, takeAim } from './aim.ts';
import { notePress } from './last-press.ts';
import { refuseIfCovered } from './pointer.ts';
import { noteDelivery, pointerArrives } from './real-input.ts';
import { pointByScript } from './script-pointer.ts';
import { approach, moveTo, sendPointer, waitForArrival } from './sending.ts';

const DRAG_STEPS = 5;
/** Past the distance at which libraries take a press for a drag. */
const DRAG_START_PX = 8;
const PRESS: PointerStep = { type: 'down', button: 0 };
const RELEASE: PointerStep = { type: 'up', button: 0 };

export async function hover(context: TabContext, selector: string): Promise<void> {
  await waitForElement(context, selector, async (element) => {
    const aimed = await takeAim(element, false);
    if (typeof aimed === 'string') return aimed;
    const real = (await pointerArrives(aimed)) && (await hoverForReal(aimed));
    if (real === 'nothing') await refuseIfCovered(aimed, 'hover');
    const landing = real && real !== 'nothing' ? real : await pointByScript(aimed, [moveTo(aimed.pointInFrame)]);
    return landing === 'missed' ? `another element keeps moving under the pointer at ${element.label}` : aimed;
  });
}

async function hoverForReal({ frame, target, point }: Aimed): Promise<InputDelivery> {
  const { context } = frame;
  await frame.seen.expectInput('hover', target);
  await context.profile.pointer.drained();
  await sendPointer(context, approach(point));
  const delivery = await waitForArrival(frame);
  noteDelivery(context, delivery !== 'nothing');
  return delivery;
}

export async function drag(context: TabContext, from: string, to: string): Promise<void> {
  const destination = await waitForElement(context, to, (element) => takeAim(element, false));
  const source = await waitForElement(context, from, (element) => takeAim(element));
  const isHtmlDrag = await source.frame.seen.isDraggable(source.target);
  if (isHtmlDrag && (await dragAndDrop(source, destination))) return;
  const wasReal =
    (await pointerArrives(source)) && (await context.profile.pointer.run(() => dragForReal(source, destination)));
  if (!wasReal) await dragByScript(source, destination);
}

/** HTML drag and drop, which is always made by script. Returns false if the page cancels the drag, as those do that follow the pointer themselves. */
async function dragAndDrop(source: Aimed, destination: Aimed): Promise<boolean> {
  const data = await source.frame.seen.startDrag(source.target);
  if (!data) return false;
  try {
    await pointOf(destination);
    if ((await unlessInterrupted(destination.frame.seen.drop(destination.target, data))) !== false) return true;
    throw new ToolError(
      'not_actionable',
      `${destination.label} [e${destination.ref}] does not accept the drop. Name the drop zone itself.`,
    );
  } finally {
    await unlessInterrupted(source.frame.seen.endDrag());
  }
}

/** Returns false if the press did not arrive, and nothing has happened. */
async function dragForReal(source: Aimed, destination: Aimed): Promise<boolean> {
  const { frame, target, point: start } = source;
  const { context } = frame;
  await frame.seen.expectInput('click', target);
  await sendPointer(context, [moveTo(start), PRESS]);
  try {
    const landing = await waitForArrival(frame);
    noteDelivery(context, landing !== 'nothing');
    if (landing === 'nothing') return false;
    if (landing === 'missed') throw pressMissed(source);
    await moveAlong(source, destination, (point) => sendPointer(context, [moveTo(point)]));
    notePress(context.tab, start);
    return true;
  } finally {
    await unlessInterrupted(sendPointer(context.despiteCancellation(), [RELEASE]));
  }
}

/** As with a real drag, the frame in which it began gets all of it. */
async function dragByScript(source: Aimed, destination: Aimed): Promise<void> {
  const { frame, point: start, pointInFrame } = source;
  if ((await pointByScript(source, [moveTo(pointInFrame), PRESS])) === 'missed') throw pressMissed(source);
  const inFrame = ({ x, y }: Point) => moveTo({ x: x - start.x + pointInFrame.x, y: y - start.y + pointInFrame.y });
  try {
    await moveAlong(source, destination, (point) => frame.seen.scriptPointer([inFrame(point)], { modifiers: [] }));
  } finally {
    const same = new Frame(frame.context.despiteCancellation(), frame.path, frame.doc);
    await unlessInterrupted(same.seen.scriptPointer([RELEASE], { modifiers: [] }));
  }
}

async function moveAlong({ frame, point: start }: Aimed, destination: Aimed, move: (to: Point) => Promise<unknown>) {
  // Found before the drag starts, since what is dragged then covers it.
  const end = await pointOf(destination);
  const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
  const fractions = Array.from({ length: DRAG_STEPS }, (_, step) => (step + 1) / DRAG_STEPS);
  for (const fraction of [Math.min(DRAG_START_PX / length, 1 / DRAG_STEPS), ...fractions]) {
    await move({ x: start.x + (end.x - start.x) * fraction, y: start.y + (end.y - start.y) * fraction });
    await frame.current.nextFrame();
  }
}

function pressMissed({ label }: Aimed): ToolError {
  return new ToolError('not_actionable', `The press did not reach ${label}, so nothing was dragged. Try again.`);
}

async function pointOf({ frame, target }: Aimed): Promise<Point> {
  const aim = await frame.seen.aim(target, { mustBeEnabled: false, afterNextFrame: false });
  const point = 'problem' in aim ? aim.problem : await pointOnScreen(frame, aim.point);
  if (typeof point === 'string')
    throw new ToolError('not_actionable', `The destination is out of reach: ${point}. Read the page.`);
  return point;
}
