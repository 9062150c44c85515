/** From an element to the point at which input reaches it. */

import type { AimOptions, Point } from '../../protocol/page/api.ts';
import type { Located } from '../core/locate.ts';
import type { Frame } from '../core/tab-context.ts';
import { startWatchIn, watchOf } from '../observe/action-watch.ts';
import { prefetchBaseline } from '../observe/baseline.ts';
import { setHighlight } from '../observe/highlight.ts';
import { recentPress } from './last-press.ts';

export interface Aimed extends Located {
  /** In the top document's viewport. */
  point: Point;
  /** The same point in the viewport of the element's own frame. */
  pointInFrame: Point;
  hasNativeList?: boolean;
  /** Where it leads, if it is a link or lies in one. */
  link?: string | undefined;
}

/** Has the next command to the frame bring all that `takeAim` asks. */
export function prefetchAim({ frame, target }: Located): void {
  frame.prefetch.aim(target, firstAim(frame, true));
  prefetchBaselineFor(frame);
}

function prefetchBaselineFor(frame: Frame): void {
  const { context } = frame;
  if (frame === context.top && !watchOf(context)) prefetchBaseline(context);
}

function firstAim(frame: Frame, mustBeEnabled: boolean): AimOptions {
  return { mustBeEnabled, awayFrom: frame.parent ? undefined : recentPress(frame.context.tab), afterNextFrame: false };
}

/** Starts the watch once the element is visible, enabled, still and uncovered. Otherwise says what it is not. */
export async function takeAim(element: Located, mustBeEnabled = true): Promise<Aimed | string> {
  const { frame, target } = element;
  const options = firstAim(frame, mustBeEnabled);
  prefetchBaselineFor(frame);
  const first = await frame.seen.aim(target, options);
  if ('problem' in first) return first.problem;
  const name = `${element.label} [e${element.ref}]`;
  const firstOnScreen = await pointOnScreen(frame, first.point);
  if (typeof firstOnScreen === 'string') return `${name} cannot be reached: ${firstOnScreen}`;

  // What the page does about our scrolling is no effect of the action.
  if (first.hasScrolled && !watchOf(frame.context)) await frame.seen.nextFrame();
  await startWatchIn(frame);
  const second = first.isAtRest ? first : await frame.seen.aim(target, { ...options, afterNextFrame: true });
  if ('problem' in second) return second.problem;
  const point = await pointOnScreen(frame, second.point);
  if (typeof point === 'string') return `${name} cannot be reached: ${point}`;
  const box = { ...second.box, x: second.box.x + point.x - second.point.x, y: second.box.y + point.y - second.point.y };
  setHighlight(frame.context.tab, { kind: 'action', box });
  const hasMoved = distance(first.center, second.center) > 0.01 || distance(firstOnScreen, point) > 0;
  return hasMoved && !second.endlesslyAnimated
    ? `${name} is still moving`
    : { ...element, point, pointInFrame: second.point, hasNativeList: second.hasNativeList, link: second.link };
}

export async function pointOnScreen(frame: Frame, point: Point): Promise<Point | string> {
  const { parent } = frame;
  if (!parent) return point;
  const outer = await parent.current.aimThroughFrame(frame.path.at(-1) ?? '', point);
  return 'problem' in outer ? outer.problem : pointOnScreen(parent, outer.point);
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
