/** The owner's input from the dashboard, as far as the driver can't or mustn't make it. */

import { clip } from '../../common/text.ts';
import type { PageApi, Point } from '../../protocol/page/api.ts';
import { isScroller } from '../dom/clickable.ts';
import { closest, hitTest, isDropDown, isWithin, rootScroller } from '../dom/tree.ts';
import { elementAt } from './aim.ts';
import { markAsOwnerEvent } from './owner-events.ts';
import { focusAround, modifierFlags } from './script-input.ts';

const MAX_OPTIONS = 1000;

let list: HTMLSelectElement | undefined;
let pressed: Element | undefined;

export const ownerHit: PageApi['ownerHit'] = (point) => {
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

export const ownerPointer: PageApi['ownerPointer'] = (action, { x, y }, modifiers) => {
  const element = hitTest(x, y);
  if (!element) return;
  const buttons = Number(action === 'down' || (action === 'move' && pressed !== undefined));
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    clientX: x,
    clientY: y,
    buttons,
    ...modifierFlags(modifiers),
  };
  const fire = (type: string, target = element) => {
    const options = { ...init, detail: Number(action !== 'move'), pointerType: 'mouse', isPrimary: true };
    return target.dispatchEvent(
      markAsOwnerEvent(new (type.startsWith('pointer') ? PointerEvent : MouseEvent)(type, options)),
    );
  };
  fire(`pointer${action}`);
  const isAllowed = fire(`mouse${action}`);
  if (action === 'down') {
    pressed = element;
    if (isAllowed) focusAround(element);
  } else if (action === 'up') {
    const start = pressed;
    pressed = undefined;
    const shared = closest(element, (each) => isWithin(start, each));
    if (shared && !shared.closest(':disabled')) fire('click', shared);
  }
};

/** False if nothing here could scroll that way, which leaves it to the document around this one. */
export function ownerWheel({ x, y }: Point, dx: number, dy: number): boolean {
  const element = hitTest(x, y);
  const wheel = new WheelEvent('wheel', {
    bubbles: true,
    cancelable: true,
    composed: true,
    clientX: x,
    clientY: y,
    deltaX: dx,
    deltaY: dy,
  });
  if (element && !element.dispatchEvent(wheel)) return true;
  const moves = (scroller: Element) => {
    const { scrollLeft, scrollTop } = scroller;
    scroller.scrollBy({ left: dx, top: dy, behavior: 'instant' });
    return scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
  };
  const inner = closest(element, (each) => isScroller(each, getComputedStyle(each)) && moves(each));
  return inner !== undefined || moves(rootScroller());
}
