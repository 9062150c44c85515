/** From an element to the point at which input reaches it. */

import { hasCode, ToolError } from '../../common/errors.ts';
import type { Selector } from '../../common/selector.ts';
import type { Spot } from '../../protocol/page/input.ts';
import type { Identity, Point } from '../../protocol/page/places.ts';
import type { Needs, Prepared, Readiness } from '../../protocol/page/watch.ts';
import { announceTarget, type Located, nameOf, Retry } from '../core/locate.ts';
import type { Tab } from '../core/tab.ts';
import type { Frame } from '../core/tab-context.ts';
import { setHighlight } from '../observe/highlight.ts';
import type { Action } from './action.ts';
import { demandDestinations } from './action.ts';

export interface Aimed extends Located, Partial<Omit<Extract<Readiness, Spot>, 'point'>> {
  /** In the top document's viewport. */
  point: Point;
  /** The same point in the viewport of the element's own frame. */
  pointInFrame: Point;
}

/** Waits for nothing: gives the element if it is visible, enabled, still and uncovered, and begins the action's watch. */
export async function aimAt(action: Action, selector: string, needs: Needs = {}): Promise<Aimed | Retry> {
  const { top, tab, scope } = action.context;
  let prepared: Prepared | undefined;
  const prepare = async (parsed: Selector, seen: Identity | undefined) => {
    prepared = await top.current.prepare(parsed, withLastPress(tab, needs), { seen, begins: !action.hasBegun });
    return prepared.matches;
  };
  // Where a rule may forbid this site, the page learns nothing of the action before the gate has ruled.
  const found = await action.find(selector, scope.policy.hasSiteRules ? undefined : prepare);
  if (found instanceof Retry) return found;
  if (!prepared?.readiness) return aimAtElement(action, found, needs);
  if ('problem' in prepared.readiness) return new Retry(prepared.readiness);
  await action.begin(top, prepared);
  return aimed(found, prepared.readiness, prepared.readiness.point);
}

/** The same in several commands, as it must be in a page with frames. */
export async function aimAtElement(action: Action, element: Located, needs: Needs = {}): Promise<Aimed | Retry> {
  const { frame, ref } = element;
  const look = async (asked: Needs) => {
    const ready = await frame.seen.ready({ ref }, asked).catch((error) => {
      if (!hasCode(error, 'stale_ref')) throw error;
      return { problem: 'the element keeps being replaced' };
    });
    if ('problem' in ready) return new Retry(ready);
    const point = await pointOnScreen(frame, ready.point);
    return typeof point === 'string'
      ? new Retry({ problem: `${nameOf(element)} cannot be reached: ${point}` })
      : aimed(element, ready, point);
  };
  const given = frame.parent ? needs : withLastPress(frame.context.tab, needs);
  // What the page does about our scrolling is no effect of the action.
  const first = action.hasBegun && !frame.parent ? undefined : await look({ ...given, click: undefined });
  if (first instanceof Retry) return first;
  await action.begin(frame);
  const last = await look(given);
  if (last instanceof Retry) return last;
  const hasMoved =
    first &&
    frame.parent &&
    !last.endlesslyAnimated &&
    (first.point.x !== last.point.x || first.point.y !== last.point.y);
  return hasMoved
    ? new Retry({ problem: `${nameOf(element)} is still moving` })
    : ((await action.confirm(frame, 'named')) ?? last);
}

function aimed(element: Located, spot: Extract<Readiness, Spot>, point: Point): Aimed {
  const { box, point: pointInFrame } = spot;
  setHighlight(element.frame.context.tab, 'action', {
    ...box,
    x: box.x + point.x - pointInFrame.x,
    y: box.y + point.y - pointInFrame.y,
  });
  return { ...element, ...spot, point, pointInFrame };
}

function withLastPress({ memory: { lastPress } }: Tab, needs: Needs): Needs {
  return { ...needs, awayFrom: lastPress && lastPress.until > Date.now() ? lastPress : undefined };
}

/** Whatever lies at a point of the viewport. */
async function aimAtPoint(action: Action, point: Point, mustBeEnabled: boolean): Promise<Aimed | Retry> {
  const { top, scope } = action.context;
  const { width, height } = await top.current.viewport();
  if (point.x < 0 || point.y < 0 || Math.round(point.x) >= width || Math.round(point.y) >= height)
    throw new ToolError(
      'invalid_argument',
      `That point lies outside the viewport of ${width} by ${height}. Scroll first.`,
    );
  let frame = top;
  let pointInFrame = point;
  let hit = await frame.seen.elementAt(point);
  while (hit?.inside) {
    [frame, pointInFrame] = [frame.child(hit.inside.frame), hit.inside.point];
    hit = await frame.current.elementAt(pointInFrame);
  }
  const retry = await action.confirm(frame, 'blind');
  if (retry) return retry;
  if (!hit) throw new ToolError('not_found', 'There is no element at that point. Take a screenshot.');
  if (hit.isDisabled && mustBeEnabled)
    throw new ToolError('not_actionable', `${nameOf(hit)} is at that point, and is disabled. Wait for it.`);
  const element = { ...hit, frame, rank: 0, visible: true };
  await demandDestinations(frame, hit.ref);
  // Anywhere else, such as on a canvas, the point itself may matter.
  if (/^(button|link|checkbox|radio|textbox|tab|menuitem|option)\b/.test(hit.label)) await announceTarget(element, '');
  scope.remarks.push(`on ${nameOf(hit)}`);
  return { ...element, point, pointInFrame };
}

/** For a step at a point, which must not try again: what lies there next is another element. */
export function onceAtPoint(action: Action, point: Point, mustBeEnabled: boolean): () => Promise<Aimed | Retry> {
  let first: Aimed | Retry | undefined;
  return async () => {
    if (first && !(first instanceof Retry))
      throw new ToolError('not_actionable', `${nameOf(first)} moved away from that point. Take a new screenshot.`);
    first = await aimAtPoint(action, point, mustBeEnabled);
    return first;
  };
}

export async function pointOnScreen(frame: Frame, point: Point): Promise<Point | string> {
  const { parent } = frame;
  if (!parent) return point;
  const outer = await parent.current.aimThroughFrame(frame.path.at(-1) ?? '', point);
  return 'problem' in outer ? outer.problem : pointOnScreen(parent, outer.point);
}
