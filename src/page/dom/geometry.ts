/** Where things are in the viewport. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Box, Point } from '../../protocol/page/places.ts';
import { frameElement } from './frames.ts';
import { elementOf } from './refs.ts';
import { hitTest, isWithin } from './tree.ts';
import { onScreen } from './zoom.ts';

export function toBox({ x, y, width, height }: Box): Box {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export const bounds: PageApi['bounds'] = (ref, reveal) => {
  const element = elementOf(ref);
  const { left, top, right, bottom } = onScreen(element);
  const middle = (left + right) / 2;
  // The edges are where a fixed bar or the viewport would cut it.
  const isClear =
    [top + 1, bottom - 1].every((y) => isWithin(hitTest(middle, y), element)) && left >= 0 && right <= innerWidth;
  if (reveal && !isClear) element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return toBox(onScreen(element));
};

export const boundsThroughFrame: PageApi['boundsThroughFrame'] = (key, inner, reveal) => {
  const frame = frameElement(key);
  if (!(frame instanceof HTMLElement)) throw new ToolError('stale_ref', 'The frame is gone. Read the outline again.');
  if (!inner) return toBox(onScreen(frame));
  const place = () => {
    const start = toParentPoint(frame, inner);
    const end = toParentPoint(frame, { x: inner.x + inner.width, y: inner.y + inner.height });
    return { ...start, width: end.x - start.x, height: end.y - start.y };
  };
  const { y, height } = place();
  if (reveal && (y < 0 || y + height > innerHeight)) {
    frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    scrollBy({ top: place().y + height / 2 - innerHeight / 2, behavior: 'instant' });
  }
  return place();
};

export function toParentPoint(frame: HTMLElement, { x, y }: Point): Point {
  const box = onScreen(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: Math.round(box.left + ((frame.clientLeft + Number.parseFloat(paddingLeft) + x) * box.width) / frame.offsetWidth),
    y: Math.round(box.top + ((frame.clientTop + Number.parseFloat(paddingTop) + y) * box.height) / frame.offsetHeight),
  };
}

/** The viewport without its scroll bars. In quirks mode the body reports it. */
export function viewportBox(): { clientWidth: number; clientHeight: number } {
  const root = document.compatMode === 'BackCompat' ? document.body : document.documentElement;
  return { clientWidth: root?.clientWidth || innerWidth, clientHeight: root?.clientHeight || innerHeight };
}
