/** The owner's input from the dashboard, as far as the driver can't or mustn't make it. */

import { clip } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { isSameSpot, type Point } from '../../protocol/page/places.ts';
import { isScroller } from '../dom/clickable.ts';
import { closest, hitTest, isDropDown, rootScroller } from '../dom/tree.ts';
import { watchScrollersAround } from '../observe/hidden-frames.ts';
import { elementAt } from './aim.ts';
import { expectOwnersInput } from './arrival.ts';
import { markAsOwnerEvent } from './owner-events.ts';
import { preparePointer } from './script-pointer/in-gesture.ts';
import { sendWheel } from './scrolling.ts';

const MAX_OPTIONS = 1000;
const DOUBLE_CLICK_MS = 500;

let list: HTMLSelectElement | undefined;
let lastPoint: Point | undefined;
let lastPress: (Point & { at: number; count: number }) | undefined;

export const ownerHit: PageApi['ownerHit'] = (point) => {
  expectOwnersInput();
  const inside = elementAt(point)?.inside;
  const select = closest(hitTest(point.x, point.y), isDropDown);
  if (!isDropDown(select) || select.disabled) return { inside };
  list = select;
  const options = [...select.options]
    .slice(0, MAX_OPTIONS)
    .map(({ label, disabled }) => ({ label: clip(label, 200), isDisabled: disabled }));
  return { choices: { options, chosen: select.selectedIndex } };
};

export function ownerChoose(index: number): void {
  if (!list) return;
  list.focus();
  list.selectedIndex = index;
  for (const type of ['input', 'change'])
    list.dispatchEvent(markAsOwnerEvent(new Event(type, { bubbles: true, composed: type === 'input' })));
}

export function ownerPointer(...[action, point, modifiers, at]: Parameters<PageApi['ownerPointer']>): void {
  if (action === 'down') {
    const isRepeat = lastPress && at - lastPress.at < DOUBLE_CLICK_MS && isSameSpot(point, lastPress);
    lastPress = { ...point, at, count: isRepeat && lastPress ? lastPress.count + 1 : 1 };
  }
  const hasMoved = action === 'move' || point.x !== lastPoint?.x || point.y !== lastPoint.y;
  lastPoint = point;
  const move = hasMoved ? [{ type: 'move', ...point } as const] : [];
  const press = action === 'move' ? [] : [{ type: action, button: 0, count: lastPress?.count ?? 1 }];
  preparePointer([...move, ...press], { modifiers, isOwners: true });
}

/** False if nothing here could scroll that way, which leaves it to the document around this one. */
export function ownerWheel({ x, y }: Point, dx: number, dy: number): boolean {
  const element = hitTest(x, y);
  watchScrollersAround(element);
  if (element && !sendWheel(element, { x, y }, dx, dy)) return true;
  const moves = (scroller: Element) => {
    const { scrollLeft, scrollTop } = scroller;
    scroller.scrollBy({ left: dx, top: dy, behavior: 'instant' });
    return scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
  };
  const inner = closest(element, (each) => isScroller(each, getComputedStyle(each)) && moves(each));
  return inner !== undefined || moves(rootScroller());
}
