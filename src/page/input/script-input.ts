/** Input made by script, for when the driver reports success and delivers nothing. Pages can tell it from real input. */

import { ToolError } from '../../common/errors.ts';
import type { Modifier, PageApi } from '../../protocol/page/api.ts';
import { closest, focusedElement, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { expectedElement, refuseLateInput } from './landing.ts';
import { markAsOwnerEvent } from './owner-events.ts';

const BUBBLING = { bubbles: true, cancelable: true, composed: true, view: window };

const CARET_MOVES: Record<string, [direction: string, unit: string] | undefined> = {
  ArrowLeft: ['left', 'character'],
  ArrowRight: ['right', 'character'],
  ArrowUp: ['backward', 'line'],
  ArrowDown: ['forward', 'line'],
  Home: ['backward', 'lineboundary'],
  End: ['forward', 'lineboundary'],
};

export function modifierFlags(modifiers: Modifier[]): EventModifierInit {
  return Object.fromEntries(modifiers.map((modifier) => [`${modifier}Key`, true]));
}

export function focusAround(element: Element): void {
  (closest(element, isTabStop) as HTMLElement | undefined)?.focus();
}

function isTabStop(element: Element): boolean {
  return (element as HTMLElement).tabIndex >= 0 || element.getAttribute('contenteditable') === 'true';
}

export const scriptPointer: PageApi['scriptPointer'] = (gesture, { button, count, modifiers }) => {
  const element = expectedElement();
  if (!element) throw new ToolError('not_actionable', 'The input did not reach the page. Try again.');
  refuseLateInput();
  const { left, top, width, height } = element.getBoundingClientRect();
  const init = {
    ...BUBBLING,
    ...modifierFlags(modifiers),
    button,
    clientX: left + width / 2,
    clientY: top + height / 2,
  };
  const fire = (type: string, detail = 0) => {
    const options = { ...init, detail, bubbles: !type.endsWith('enter'), pointerType: 'mouse', isPrimary: true };
    return element.dispatchEvent(new (type.startsWith('pointer') ? PointerEvent : MouseEvent)(type, options));
  };
  for (const type of ['pointerover', 'pointerenter', 'mouseover', 'mouseenter', 'pointermove', 'mousemove']) fire(type);
  if (gesture === 'hover') return;
  for (let press = 1; press <= count; press++) {
    fire('pointerdown');
    if (fire('mousedown', press)) focusAround(element);
    fire('pointerup');
    fire('mouseup', press);
    fire(['click', 'auxclick', 'contextmenu'][button] ?? 'click', press);
    if (press === 2) fire('dblclick', press);
  }
};

export const scriptKeys: PageApi['scriptKeys'] = (keys, modifiers, isOwners) => {
  const isShortcut = modifiers.some((modifier) => modifier !== 'shift');
  for (const key of keys) {
    const element = focusedElement() ?? document.documentElement;
    const fire = (type: string) => {
      const event = new KeyboardEvent(type, { ...BUBBLING, ...modifierFlags(modifiers), key });
      return element.dispatchEvent(isOwners ? markAsOwnerEvent(event) : event);
    };
    if (fire('keydown')) {
      if (!isShortcut) performDefault(key, element, modifiers.includes('shift'));
      else if (key === 'a') document.execCommand('selectAll');
    }
    fire('keyup');
  }
};

function performDefault(key: string, element: Element, isShifted: boolean): void {
  const caretMove = CARET_MOVES[key];
  if (key === 'Tab') moveFocus(element, isShifted ? -1 : 1);
  else if (caretMove) getSelection()?.modify(isShifted ? 'extend' : 'move', ...caretMove);
  else if (key === ' ' && element.matches('button,summary,[type=checkbox],[type=radio]'))
    (element as HTMLElement).click();
  else if ([...key].length === 1) document.execCommand('insertText', false, key);
  else if (key === 'Backspace') document.execCommand('delete');
  else if (key === 'Delete') document.execCommand('forwardDelete');
  else if (key !== 'Enter') return;
  else if (element.matches('a,button,summary')) (element as HTMLElement).click();
  else if (element instanceof HTMLInputElement && element.form)
    HTMLFormElement.prototype.requestSubmit.call(element.form);
  else document.execCommand('insertParagraph');
}

function moveFocus(from: Element, step: 1 | -1): void {
  const stops = queryAll('*').filter((each) => isTabStop(each) && !each.matches(':disabled') && isVisible(each));
  (stops.at((stops.indexOf(from) + step) % stops.length) as HTMLElement | undefined)?.focus();
}
