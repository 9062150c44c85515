/** Drags of both kinds. Which kind it is shows only once the button is down. */

import { ToolError } from '../../common/errors.ts';
import { parseSelector } from '../../common/selector.ts';
import type { Point, Target } from '../../protocol/page/places.ts';
import { DONE, fellShort, noted, type Verdict } from '../core/findings.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { nameOf, Retry } from '../core/locate.ts';
import type { Frame } from '../core/tab-context.ts';
import { type Action, cutOff } from './action.ts';
import { type Aimed, aimAt, pointOnScreen } from './aim.ts';
import { refuseToCarrySecret } from './copy-guard.ts';
import { unlessMissed } from './pointer.ts';
import { holdFor, inFrameOf, type Move, whilePressed } from './press.ts';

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

export async function dragTo(action: Action, from: string, to: string, holdMs = 0): Promise<Verdict> {
  const aiming = { mayBeDisabled: true, isDrop: true };
  const destination = await action.untilReady(() => aimAt(action, to, aiming));
  const findRoute = async (source: Aimed): Promise<Route | Verdict> => {
    const { frame } = destination;
    // It may scroll, so it waits until the button is down. A list may move its items about once one is lifted.
    const look = () => frame.seen.aim(targetOf(destination, to), aiming);
    const aim = await action.context.wait(
      (isLast) => look().then((each) => (isLast || !('problem' in each)) && each),
      MAKING_ROOM_MS,
    );
    const end = !aim || 'problem' in aim ? String(aim?.problem) : await pointOnScreen(frame, aim.point);
    if (typeof end === 'string' || !aim || 'problem' in aim)
      return fellShort(
        `The destination is out of reach: ${end}. The element was pressed and let go. Read the page.`,
        'not_actionable',
      );
    // Lists put an item before or after another by the half that it is dropped on.
    const past = (axis: keyof Point, size: number) =>
      aim.point[axis] + (size > PAST_MIDDLE_PX * 4 ? Math.sign(end[axis] - source.point[axis]) * PAST_MIDDLE_PX : 0);
    return {
      points: [end],
      frame,
      dropPoint: { x: past('x', aim.box.width), y: past('y', aim.box.height) },
      name: nameOf(destination),
    };
  };
  const placeOf = (source: Aimed) => source.frame.seen.placeOf(targetOf(source, from)).catch(() => undefined);
  return action.run({
    async prepare() {
      const source = await aimAt(action, from);
      if (source instanceof Retry) return source;
      await refuseToCarrySecret(source.frame, { ref: source.ref });
      return { ...source, before: await placeOf(source) };
    },
    commit: (source) => drag(source, holdMs, () => findRoute(source)),
    async verify({ before, ...source }, verdict = cutOff(action, 'the drop')) {
      const after = verdict.is === 'done' && (await placeOf(source));
      if (!before || !after || before.box !== after.box) return verdict;
      const why = `${nameOf(source)} is still where it was.${holdMs > 0 ? '' : ' If it needs a long press first, give hold_ms.'}`;
      return before.announced !== after.announced && before.rest === after.rest
        ? noted(why)
        : { is: 'done', ifNothingChanged: why };
    },
  });
}

/** A list may draw its items anew during a drag. */
const targetOf = ({ ref }: Aimed, selector: string): Target => ({ ref, selector: parseSelector(selector) });

/** The points are from the top-left of `from`. */
export function dragAlong(action: Action, from: string, offsets: Point[], holdMs = 0): Promise<Verdict> {
  return action.run({
    async prepare() {
      const source = await aimAt(action, from, { offsets });
      if (source instanceof Retry) return source;
      const { frame, point: start } = source;
      await refuseToCarrySecret(frame, { ref: source.ref });
      const [first = start, ...later] = offsets;
      const points = later.map(({ x, y }) => ({ x: start.x + x - first.x, y: start.y + y - first.y }));
      const { width, height } = await action.context.top.current.viewport();
      if (points.some(({ x, y }) => Math.min(x, y) < 0 || Math.round(x) >= width || Math.round(y) >= height))
        throw new ToolError('invalid_argument', 'That path leaves the viewport. Scroll first, or give a shorter one.');
      return {
        source,
        frame,
        points,
        dropPoint: inFrameOf(source, points.at(-1) ?? start),
        name: "What lies at the path's end",
      };
    },
    commit: ({ source, ...route }) => drag(source, holdMs, async () => route),
    verify: (_, verdict = cutOff(action, 'the drop')) => verdict,
  });
}

async function drag(
  source: Aimed,
  holdMs: number,
  findRoute: () => Promise<Route | Verdict>,
): Promise<Verdict | Retry> {
  const { frame } = source;
  let verdict = DONE;
  const delivery = await whilePressed(source, { button: 0, modifiers: [] }, async (move) => {
    await holdFor(frame, holdMs);
    const data = await frame.seen.startDrag();
    try {
      const route = await findRoute();
      if ('is' in route) verdict = route;
      else if (!data) await moveAlong(source, route.points, move);
      else if ((await unlessInterrupted(route.frame.seen.drop(route.dropPoint, data))) === false)
        verdict = fellShort(
          `${route.name} does not accept the drop, so the drag was ended. Name the drop zone itself.`,
          'not_actionable',
        );
    } finally {
      if (data) await unlessInterrupted(frame.pinned(frame.context.despiteCancellation()).seen.endDrag());
    }
  });
  const outcome = unlessMissed(source, delivery);
  return outcome instanceof Retry ? outcome : verdict;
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
