/**
 * WebKit runs part of a key's default action for an event made by script too, if it has the old `keyIdentifier` and
 * `charCode`. That part is left to it: only it can tab across frames, and knows whether a field owes a `change`.
 */

import { ToolError } from '../../../common/errors.ts';
import { isDropDown } from '../../dom/tree.ts';
import { isShortcut, keyEvent, type Stroke } from './stroke.ts';

const LINK = ':any-link';
const PRESSED_BY_SPACE =
  'button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=checkbox],[type=radio],[type=file])';

/** Keys that the engine uses up at `keydown`, by the control that has the focus. */
const KEYDOWN_KEYS: [control: string, keys: RegExp][] = [
  ['input[type=range]', /^(Arrow|Page|Home|End)/],
  ['input[type=number]:read-write', /^Arrow(Up|Down)/],
  ['input[type=search]:read-write', /^Escape/],
  ['select', /^(Arrow(Up|Down)|Page|Home|End)/],
];

/** The engine takes no keys by script in these, as those would have to be aimed at its hidden parts. */
export function isDateField(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && /^(date|time|month|week)/.test(element.type);
}

export function isLeftToEngine(stroke: Stroke, target: HTMLElement): boolean {
  const { key } = stroke;
  if (key === 'Tab') return !isDateField(target);
  // These would open a native menu or picker, which WebDriver can neither see nor close.
  if (target.isContentEditable || isDropDown(target) || target.matches('input[type=color]')) return false;
  if (key === 'Enter') return target.matches(`${LINK},button,summary,input,select`);
  if (key === ' ' && target.matches(PRESSED_BY_SPACE)) return true;
  return endsAtKeydown(stroke, target) || (key !== ' ' && key.length === 1 && target.matches('select'));
}

/** Whether no `keypress` follows. */
export function endsAtKeydown(stroke: Stroke, target: HTMLElement): boolean {
  const { key } = stroke;
  if (key === 'Enter') return target.matches(LINK);
  if (isShortcut(stroke) || (key === 'Escape' && !(target as HTMLInputElement).value)) return false;
  return KEYDOWN_KEYS.some(([control, keys]) => keys.test(key) && target.matches(control));
}

let hasEngineDefaults: boolean | undefined;

/** No standard promises it, so it is tried on a slider that is in no page. */
export function engineRunsDefaults(): boolean {
  if (hasEngineDefaults === undefined) {
    const slider = document.createElementNS('http://www.w3.org/1999/xhtml', 'input') as HTMLInputElement;
    slider.type = 'range';
    slider.dispatchEvent(keyEvent('keydown', { key: 'End', held: [], isOwners: false }, true));
    hasEngineDefaults = slider.value === '100';
  }
  return hasEngineDefaults;
}

export function demandEngineDefaults(): void {
  if (engineRunsDefaults()) return;
  throw new ToolError(
    'not_actionable',
    'No real key arrived, and this browser does not act on that key when a script makes it. Use click or fill.',
  );
}
