/** Input made by script, for when the driver reports success and delivers nothing. Pages can tell it from real input. */

import type { Modifier, PageApi } from '../../protocol/page/api.ts';
import { focusedElement, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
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

function modifierFlags(modifiers: Modifier[]): EventModifierInit {
  return Object.fromEntries(modifiers.map((modifier) => [`${modifier}Key`, true]));
}

function isTabStop(element: Element): boolean {
  return (element as HTMLElement).tabIndex >= 0 || element.getAttribute('contenteditable') === 'true';
}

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
