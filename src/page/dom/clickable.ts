/** Elements that a page made operable without saying so in their role. */

import { wrapMethod } from '../natives.ts';
import type { Style } from './style.ts';
import { parentOf } from './tree.ts';

const POINTER_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
const POINTER_PROPS = ['onClick', 'onDoubleClick', 'onMouseDown', 'onPointerDown'];

const listenedTo = new WeakSet<object>();

export function trackListeners(): void {
  wrapMethod(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    if (target instanceof Element && typeof args[0] === 'string' && POINTER_EVENTS.test(args[0]))
      listenedTo.add(target);
    return proceed(...args);
  });
}

/** `looks`: its cursor or attributes invite a click. `listens`: it has a handler, perhaps for its children's sake. */
export function clickability(element: Element, style: Style): 'looks' | 'listens' | undefined {
  if (element === document.body || element === document.documentElement) return undefined;
  if (element instanceof HTMLLabelElement && element.control) return undefined;
  if (/^(pointer|grab|move)$/.test(style.cursor)) {
    const parent = parentOf(element);
    if (!parent || getComputedStyle(parent).cursor !== style.cursor) return 'looks';
  }
  if (element.getAttribute('draggable') === 'true' || element.hasAttribute('onclick')) return 'looks';
  const isTabStop = (element as HTMLElement).tabIndex >= 0 && element.hasAttribute('tabindex');
  return isTabStop || hasClickHandler(element) ? 'listens' : undefined;
}

export function hasClickHandler(element: Element): boolean {
  const { onclick, onmousedown, ondblclick } = element as HTMLElement;
  return Boolean(onclick || onmousedown || ondblclick) || listenedTo.has(element) || hasFrameworkHandler(element);
}

/** Listeners that were added before this script arrived can't be seen, but React, Vue and jQuery leave them on the element. */
function hasFrameworkHandler(element: Element): boolean {
  return Reflect.ownKeys(element).some((key) => {
    const name = String(key);
    if (!/^(__reactProps|Symbol\(_vei|_vei|jQuery\d)/.test(name)) return false;
    const record = Reflect.get(element, key);
    return record?.events?.click || POINTER_PROPS.some((prop) => record?.[prop]);
  });
}

export function isScroller(element: Element, style: Style): boolean {
  if (!/auto|scroll/.test(style.overflow) || element === document.documentElement) return false;
  // The body's overflow applies to the viewport, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}
