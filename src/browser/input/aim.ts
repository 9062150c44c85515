/** From an element to the point at which input reaches it. */

import { ToolError } from '../../common/errors.ts';
import type { Aim, AimOptions, Point } from '../../protocol/page/api.ts';
import { MATCHED } from '../../protocol/page/messages.ts';
import { announceTarget, type Located } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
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
  isOption?: boolean;
  /** Where it leads, if it is a link or lies in one. */
  link?: string | undefined;
  inner?: Exclude<Aim, { problem: string }>['inner'];
}

export type Aiming = Partial<Pick<AimOptions, 'mustBeEnabled' | 'offsets' | 'isDrop'>>;

/** Has the next command to the frame bring all that `takeAim` asks. */
export function prefetchAim({ frame, target }: Pick<Located, 'frame' | 'target'>): void {
  frame.prefetch.aim(target, firstAim(frame, {}));
  prefetchBaselineFor(frame);
}

/** For a tool's `lookAhead`. */
export function prefetchAimAtMatch({ top }: TabContext): void {
  prefetchAim({ frame: top, target: MATCHED });
}

function prefetchBaselineFor(frame: Frame): void {
  const { context } = frame;
  if (frame === context.top && !watchOf(context)) prefetchBaseline(context);
}

function firstAim(frame: Frame, aiming: Aiming): AimOptions {
  const awayFrom = frame.parent ? undefined : recentPress(frame.context.tab);
  return { mustBeEnabled: true, awayFrom, afterNextFrame: false, ...aiming };
}

/** Starts the watch once the element is visible, enabled, still and uncovered. Otherwise says what it is not. */
export async function takeAim(element: Located, aiming: Aiming = {}): Promise<Aimed | string> {
  const { frame, target } = element;
  const options = firstAim(frame, aiming);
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
    : {
        ...element,
        point,
        pointInFrame: second.point,
        hasNativeList: second.hasNativeList,
        isOption: second.isOption,
        link: second.link,
        inner: second.inner,
      };
}

/** Starts the watch on whatever lies at a point of the viewport. */
export async function aimAtPoint(context: TabContext, point: Point, mustBeEnabled: boolean): Promise<Aimed> {
  const { width, height } = await context.top.seen.viewport();
  if (point.x < 0 || point.y < 0 || Math.round(point.x) >= width || Math.round(point.y) >= height) {
    throw new ToolError(
      'invalid_argument',
      `That point lies outside the viewport of ${width} by ${height}. Scroll first.`,
    );
  }
  let frame = context.top;
  let pointInFrame = point;
  let hit = await frame.seen.elementAt(point);
  while (hit?.inside) {
    [frame, pointInFrame] = [frame.child(hit.inside.frame), hit.inside.point];
    hit = await frame.current.elementAt(pointInFrame);
  }
  await context.scope.policy.demandToAct(frame.site);
  if (!hit) throw new ToolError('not_found', 'There is no element at that point. Take a screenshot.');
  const name = `${hit.label} [e${hit.ref}]`;
  if (hit.isDisabled && mustBeEnabled)
    throw new ToolError('not_actionable', `${name} is at that point, and is disabled. Wait for it.`);
  const element = { ...hit, frame, target: { ref: hit.ref }, rank: 0, visible: true };
  // Anywhere else, such as on a canvas, the point itself may matter.
  if (/^(button|link|checkbox|radio|textbox|tab|menuitem|option)\b/.test(hit.label)) await announceTarget(element, '');
  await startWatchIn(frame);
  context.scope.remarks.push(`on ${name}`);
  return { ...element, point, pointInFrame };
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
