/** Scrolling by script, since WebDriver's wheel action moves nothing. */

import type { PageApi } from '../../protocol/page/api.ts';
import type { Point } from '../../protocol/page/places.ts';
import { nextMessage } from '../clock.ts';
import { isScroller } from '../dom/clickable.ts';
import { openModal } from '../dom/modal.ts';
import { resolveTarget } from '../dom/query.ts';
import { refOf } from '../dom/refs.ts';
import { closest, hitTest, isWithin, parentOf, queryAll, rootScroller } from '../dom/tree.ts';
import { onScreen } from '../dom/zoom.ts';
import { enterAction } from '../observe/activity.ts';
import { watchScrollersAround } from '../observe/hidden-frames.ts';
import { noteScrolling } from '../observe/rendering.ts';
import { mainScroller } from '../read/stitching.ts';

/** How far one notch of a wheel goes. */
const NOTCH_PX = 100;
const MAX_NOTCHES = 30;
const MAX_SEARCHED = 2000;

function scrollerAt(element: Element | undefined, isSideways: boolean | undefined): Element {
  const canMove = (each: Element) =>
    isSideways === undefined ||
    (isSideways ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight) > 1;
  const isAny = (each: Element) => isScroller(each, getComputedStyle(each));
  const root = rootScroller();
  return (
    closest(element, (each) => isAny(each) && canMove(each)) ?? (canMove(root) ? root : closest(element, isAny)) ?? root
  );
}

/** The page behind a dialog is not what a person would scroll. */
function scrollerOfModal(): Element | undefined {
  const modal = openModal();
  const scrolls = (each: Element) => isScroller(each, getComputedStyle(each));
  const inside = modal ? queryAll('*', modal).slice(0, MAX_SEARCHED).filter(scrolls) : [];
  return closest(modal, scrolls) ?? inside.sort((a, b) => b.clientHeight - a.clientHeight)[0];
}

export async function scroll(
  ...[target, distance]: Parameters<PageApi['scroll']>
): Promise<ReturnType<PageApi['scroll']>> {
  const { x, y, dx, dy } = distance;
  const element = target ? resolveTarget(target) : undefined;
  const [isAcross, isDown] = [x !== undefined || Boolean(dx), y !== undefined || Boolean(dy)];
  const hasDistance = [x, y, dx, dy].some((value) => value !== undefined);
  const scroller = element
    ? scrollerAt(hasDistance ? element : parentOf(element), isAcross === isDown ? undefined : isAcross)
    : (scrollerOfModal() ?? mainScroller() ?? rootScroller());
  const start = { x: scroller.scrollLeft, y: scroller.scrollTop };
  watchScrollersAround(element ?? scroller);
  let wasHandled = false;
  if (element && !hasDistance) element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  else {
    const screenful = hasDistance ? 0 : Math.min(scroller.clientHeight, innerHeight) * 0.9;
    const by = { x: dx ?? 0, y: dy ?? screenful };
    const share = await turnWheel(element ?? scroller, scroller, by);
    wasHandled = share === 0;
    // WebKit itself begins to glide at a wheel event, so the distance counts from where the scroller was before.
    const left = (x ?? (by.x ? start.x : scroller.scrollLeft)) + by.x * share;
    const top = (y ?? (by.y ? start.y : scroller.scrollTop)) + by.y * share;
    if (!wasHandled || (x ?? y) !== undefined) scroller.scrollTo({ left, top, behavior: 'instant' });
  }
  noteScrolling();
  const from = { x: Math.round(start.x), y: Math.round(start.y) };
  return { scroller: scroller === rootScroller() ? null : refOf(scroller), wasHandled, from };
}

/** Gives the share of the distance that the page has left to the browser. */
async function turnWheel(over: Element, scroller: Element, by: Point): Promise<number> {
  const notches = Math.min(Math.ceil(Math.max(Math.abs(by.x), Math.abs(by.y)) / NOTCH_PX), MAX_NOTCHES);
  const isRoot = over === rootScroller();
  const box = isRoot ? new DOMRect(0, 0, innerWidth, innerHeight) : onScreen(over);
  const middle = (start: number, end: number, limit: number) => (Math.max(start, 0) + Math.min(end, limit)) / 2;
  const point = { x: middle(box.left, box.right, innerWidth), y: middle(box.top, box.bottom, innerHeight) };
  // Where the element itself scrolls, a map that happens to lie in its middle must not take the wheel.
  const scrollsItself =
    over === scroller && (over.scrollHeight > over.clientHeight + 1 || over.scrollWidth > over.clientWidth + 1);
  let left = 0;
  for (let notch = 0; notch < notches; notch++) {
    const hit = scrollsItself ? undefined : hitTest(point.x, point.y);
    const target = hit && isWithin(hit, over) ? hit : isRoot ? (document.body ?? over) : over;
    if (sendWheel(target, point, by.x / notches, by.y / notches)) left++;
    await nextMessage();
  }
  return notches > 0 ? left / notches : 1;
}

/** False if the page prevents the default. */
export function sendWheel(target: Element, { x, y }: Point, deltaX: number, deltaY: number): boolean {
  // Older libraries read `wheelDelta`, which is 120 for a notch.
  const older = { wheelDeltaX: Math.round(deltaX * -1.2), wheelDeltaY: Math.round(deltaY * -1.2) };
  const init = { bubbles: true, cancelable: true, composed: true, view: window, clientX: x, clientY: y, ...older };
  enterAction();
  return target.dispatchEvent(new WheelEvent('wheel', { ...init, deltaX, deltaY }));
}

export const scrollPosition: PageApi['scrollPosition'] = (ref) => {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } =
    ref === null ? rootScroller() : resolveTarget({ ref });
  return {
    x: Math.round(scrollLeft),
    y: Math.round(scrollTop),
    maxX: scrollWidth - clientWidth,
    maxY: scrollHeight - clientHeight,
  };
};
