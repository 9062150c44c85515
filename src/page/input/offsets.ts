/** Points that are given from an element's top-left corner. */

import { ToolError } from '../../common/errors.ts';
import type { Box, Point } from '../../protocol/page/places.ts';
import { isScroller } from '../dom/clickable.ts';
import { toBox, viewportBox } from '../dom/geometry.ts';
import { labelWithRef } from '../dom/refs.ts';
import { closest, rootScroller } from '../dom/tree.ts';
import { onScreen } from '../dom/zoom.ts';

export function refuseIfOutside([{ x, y } = { x: 0, y: 0 }]: Point[], element: Element): void {
  const { width, height } = toBox(onScreen(element));
  if (x >= 0 && y >= 0 && x <= width && y <= height) return;
  const problem = `The point ${x}, ${y} lies outside ${labelWithRef(element)}, which is ${width} by ${height} px`;
  throw new ToolError('invalid_argument', `${problem}. Count from its top-left corner.`);
}

export function pointsAt(offsets: Point[], element: Element): Point[] {
  const { left, top, right, bottom } = onScreen(element);
  // The press stays on the element, though its offset may name the very edge.
  const inside = (value: number, least: number, most: number) =>
    Math.min(Math.max(Math.round(value), Math.ceil(least)), Math.ceil(most) - 1);
  return offsets.map(({ x, y }, index) =>
    index > 0 ? { x: left + x, y: top + y } : { x: inside(left + x, left, right), y: inside(top + y, top, bottom) },
  );
}

export function isInViewport({ x, y }: Point): boolean {
  const { clientWidth, clientHeight } = viewportBox();
  return x >= 0 && y >= 0 && Math.round(x) < clientWidth && Math.round(y) < clientHeight;
}

/** For an element that is larger than what shows of it. */
export function revealOffsets(element: Element, offsets: Point[]): void {
  const centerIn = (scroller: Element, { x, y, width, height }: Box) => {
    const points = pointsAt(offsets, element);
    const middle = (axis: keyof Point) =>
      (Math.min(...points.map((each) => each[axis])) + Math.max(...points.map((each) => each[axis]))) / 2;
    scroller.scrollBy({ left: middle('x') - x - width / 2, top: middle('y') - y - height / 2, behavior: 'instant' });
  };
  closest(element, (each) => {
    if (each !== element && isScroller(each, getComputedStyle(each))) centerIn(each, each.getBoundingClientRect());
  });
  centerIn(rootScroller(), { x: 0, y: 0, width: innerWidth, height: innerHeight });
}
