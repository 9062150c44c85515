/** Drags of both kinds. Which kind it is shows only once the button is down. */

import { ToolError } from '../../common/errors.ts';
import type { Point } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { watchOf } from '../observe/action-watch.ts';
import { type Aimed, pointOnScreen, takeAim } from './aim.ts';
import { holdFor, inFrameOf, type Move, whilePressed } from './press.ts';
import { DONE, qualified, type Verdict } from './verdict.ts';

/** A path of more points than this gets no steps between them. */
const STEPS = 6;
/** Past the distance at which libraries take a press for a drag. */
const DRAG_START_PX = 8;
/** A release in mid-move would fling a map, and come before a list has made room. */
const REST_MS = 80;
/** For how long a list may move its items about once one is lifted. */
const MAKING_ROOM_MS = 1000;
const PAST_MIDDLE_PX = 2;

/** Where a drag ends. `points` are in the top document's viewport, and `dropPoint` in that of `frame`. */
interface Route {
  points: Point[];
  frame: Frame;
  dropPoint: Point;
  name: string;
}

export async function dragTo(context: TabContext, from: string, to: string, holdMs = 0): Promise<Verdict> {
  const aiming = { mustBeEnabled: false, isDrop: true };
  const destination = await waitForElement(context, to, (element) => takeAim(element, aiming));
  const source = await waitForElement(context, from, (element) => takeAim(element));
  const placeOfSource = () => source.frame.seen.placeOf(source.target).catch(() => undefined);
  const before = await placeOfSource();
  await drag(source, holdMs, async () => {
    const { frame, target, label, ref } = destination;
    // It may scroll, so it waits until the button is down.
    const look = () => frame.seen.aim(target, { ...aiming, afterNextFrame: false });
    const ifInReach = () => look().then((each) => !('problem' in each) && each);
    const aim = (await poll(ifInReach, MAKING_ROOM_MS, context.scope.signal)) ?? (await look());
    const end = 'problem' in aim ? aim.problem : await pointOnScreen(frame, aim.point);
    if (typeof end === 'string' || 'problem' in aim)
      throw new ToolError('not_actionable', `The destination is out of reach: ${end}. Read the page.`);
    // Lists put an item before or after another by the half that it is dropped on.
    const past = (axis: keyof Point, size: number) =>
      aim.point[axis] + (size > PAST_MIDDLE_PX * 4 ? Math.sign(end[axis] - source.point[axis]) * PAST_MIDDLE_PX : 0);
    const dropPoint = { x: past('x', aim.box.width), y: past('y', aim.box.height) };
    return { points: [end], frame, dropPoint, name: `${label} [e${ref}]` };
  });
  await watchOf(context)?.settle();
  const after = await placeOfSource();
  if (!before || !after || before.box !== after.box) return DONE;
  const why = `${source.label} [e${source.ref}] is still where it was.${holdMs > 0 ? '' : ' If it needs a long press first, give hold_ms.'}`;
  return before.announced !== after.announced && before.rest === after.rest
    ? qualified(why)
    : { is: 'done', ifNothingChanged: why };
}

/** The points are from the top-left of `from`. */
export async function dragAlong(context: TabContext, from: string, offsets: Point[], holdMs = 0): Promise<Verdict> {
  const source = await waitForElement(context, from, (element) => takeAim(element, { offsets }));
  const { frame, point: start } = source;
  const [first = start, ...later] = offsets;
  const points = later.map(({ x, y }) => ({ x: start.x + x - first.x, y: start.y + y - first.y }));
  const { width, height } = await context.top.current.viewport();
  if (points.some(({ x, y }) => Math.min(x, y) < 0 || Math.round(x) >= width || Math.round(y) >= height))
    throw new ToolError('invalid_argument', 'That path leaves the viewport. Scroll first, or give a shorter one.');
  const dropPoint = inFrameOf(source, points.at(-1) ?? start);
  await drag(source, holdMs, async () => ({ points, frame, dropPoint, name: "What lies at the path's end" }));
  return DONE;
}

async function drag(source: Aimed, holdMs: number, findRoute: () => Promise<Route>): Promise<void> {
  const { frame, label } = source;
  const delivery = await whilePressed(source, { button: 0, modifiers: [] }, async (move) => {
    await holdFor(frame, holdMs);
    const data = await frame.seen.startDrag();
    await (data ? dropByScript(frame, data, findRoute) : moveAlong(source, (await findRoute()).points, move));
  });
  if (delivery === 'missed')
    throw new ToolError('not_actionable', `The press did not reach ${label}, so nothing was dragged. Try again.`);
}

async function dropByScript(from: Frame, data: [string, string][], findRoute: () => Promise<Route>): Promise<void> {
  try {
    const { frame, dropPoint, name } = await findRoute();
    if ((await unlessInterrupted(frame.seen.drop(dropPoint, data))) === false)
      throw new ToolError('not_actionable', `${name} does not accept the drop. Name the drop zone itself.`);
  } finally {
    await unlessInterrupted(from.pinned(from.context.despiteCancellation()).seen.endDrag());
  }
}

async function moveAlong({ frame, point: start }: Aimed, points: Point[], move: Move): Promise<void> {
  const steps = Math.ceil(STEPS / points.length);
  for (const [index, end] of points.entries()) {
    const from = points[index - 1] ?? start;
    const fractions = Array.from({ length: steps }, (_, step) => (step + 1) / steps);
    const beginning = DRAG_START_PX / Math.hypot(end.x - from.x, end.y - from.y);
    for (const fraction of index === 0 && beginning < 1 / steps ? [beginning, ...fractions] : fractions) {
      await move({ x: from.x + (end.x - from.x) * fraction, y: from.y + (end.y - from.y) * fraction });
      await frame.seen.nextFrame();
    }
  }
  await holdFor(frame, REST_MS);
}
