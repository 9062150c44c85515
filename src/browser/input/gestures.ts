/** Hovering and dragging. */
import { ToolError } from '../../common/errors.ts';
import type { Point } from '../../protocol/page/api.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';
import { type Aimed, pointOnScreen, takeAim } from './aim.ts';
import { notePress } from './last-press.ts';
import { actByScript, focusWindow, moveTo, SINGLE_CLICK, sendPointer, waitForArrival } from './pointer.ts';

const DRAG_STEPS = 5;
/** Past the distance at which libraries take a press for a drag. */
const DRAG_START_PX = 8;

export async function hover(context: TabContext, selector: string): Promise<void> {
  await waitForElement(context, selector, async (element) => {
    const aimed = await takeAim(element, false);
    if (typeof aimed === 'string') return aimed;
    const { frame, target, point } = aimed;
    await focusWindow(context);
    await frame.seen.expectInput('hover', target);
    // The driver sends nothing for a move to where the pointer is already.
    const moves = [moveTo({ x: Math.max(point.x - 1, 0), y: point.y }), moveTo(point)];
    await context.profile.pointer.drained();
    await sendPointer(context, moves);
    const landing = await waitForArrival(frame);
    if (landing === 'nothing') await actByScript(aimed, 'hover', SINGLE_CLICK);
    return landing === 'missed' ? `another element keeps moving under the pointer at ${element.label}` : aimed;
  });
}

export async function drag(context: TabContext, from: string, to: string): Promise<void> {
  const destination = await waitForElement(context, to, (element) => takeAim(element, false));
  const source = await waitForElement(context, from, (element) => takeAim(element));
  const isHtmlDrag = await source.frame.seen.isDraggable(source.target);
  if (isHtmlDrag && (await dragByScript(source, destination))) return;
  await focusWindow(context);
  await context.profile.pointer.run(() => dragByPointer(source, destination));
}

/** Returns false if the page cancels the drag, as those do that follow the pointer themselves. */
async function dragByScript(source: Aimed, destination: Aimed): Promise<boolean> {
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

async function dragByPointer(source: Aimed, destination: Aimed): Promise<void> {
  const { frame, target, point: start } = source;
  const { context } = frame;
  await frame.seen.expectInput('click', target);
  await sendPointer(context, [moveTo(start), { type: 'down', button: 0 }]);
  try {
    const landing = await waitForArrival(frame);
    if (landing === 'nothing' || landing === 'missed') {
      throw new ToolError(
        'not_actionable',
        `The press did not reach ${source.label}, so nothing was dragged. Try again.`,
      );
    }
    // Found before the drag starts, since what is dragged then covers it.
    const end = await pointOf(destination);
    const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
    const fractions = Array.from({ length: DRAG_STEPS }, (_, step) => (step + 1) / DRAG_STEPS);
    for (const fraction of [Math.min(DRAG_START_PX / length, 1 / DRAG_STEPS), ...fractions]) {
      await sendPointer(context, [
        moveTo({ x: start.x + (end.x - start.x) * fraction, y: start.y + (end.y - start.y) * fraction }),
      ]);
      await context.top.current.nextFrame();
    }
    notePress(context.tab, start);
  } finally {
    await unlessInterrupted(sendPointer(context.despiteCancellation(), [{ type: 'up', button: 0 }]));
  }
}

async function pointOf({ frame, target }: Aimed): Promise<Point> {
  const aim = await frame.seen.aim(target, { mustBeEnabled: false, afterNextFrame: false });
  const point = 'problem' in aim ? aim.problem : await pointOnScreen(frame, aim.point);
  if (typeof point === 'string')
    throw new ToolError('not_actionable', `The destination is out of reach: ${point}. Read the page.`);
  return point;
}
