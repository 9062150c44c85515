/** Which field an element stands for, and of what kind that is. */
import type { Field } from '../../protocol/page/input.ts';
import { keyCatcherOf, shellOf } from '../dom/editor-shells.ts';
import { isEditingHost, roleOf } from '../dom/roles.ts';
import { checkedState } from '../dom/states.ts';
import { closest, parentOf, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';

export const PICKER_FORMATS: Record<string, string> = {
  date: '2030-01-31',
  time: '13:45',
  'datetime-local': '2030-01-31T13:45',
  month: '2030-01',
  week: '2030-W05',
  color: '#rrggbb',
  range: 'a number',
};
const MAX_BOX_WIDTH_PX = 80;
const MIN_BOXES = 3;

export type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isNativeField(element: Element): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function kindOf(element: Element): Field['kind'] | undefined {
  if (element instanceof HTMLSelectElement) return 'select';
  if (checkedState(element) !== null) return 'toggle';
  if (shellOf(element)) return 'code';
  if (isNativeField(element)) {
    if (element.type in PICKER_FORMATS) return 'picker';
    return /^(button|submit|reset|image|file|hidden)$/.test(element.type) ? undefined : 'text';
  }
  if (isEditingHost(element)) return 'editor';
  return /^(slider|spinbutton)$/.test(roleOf(element) ?? '') ? 'stepper' : undefined;
}

export function takesText(element: Element): boolean {
  return /^(text|editor|code)$/.test(kindOf(element) ?? '');
}

export function takesOneCharacter(element: Element): boolean {
  return element instanceof HTMLInputElement && element.maxLength === 1;
}

/** The few elements around a field that may make up its widget. */
export function surroundingsOf(field: Element, levels = 3): Element[] {
  const parent = levels > 0 && parentOf(field);
  return parent ? [parent, ...surroundingsOf(parent, levels - 1)] : [];
}

/** The narrow inputs that this one stands among, as for a code. Empty for any other field. */
export function rowOfBoxes(field: Element): HTMLInputElement[] {
  const isBox = (each: Element) => kindOf(each) === 'text' && each.getBoundingClientRect().width < MAX_BOX_WIDTH_PX;
  const boxesIn = (around: Element) => [...around.querySelectorAll('input')].filter(isBox);
  const row = isBox(field) && surroundingsOf(field).find((each) => boxesIn(each).length >= MIN_BOXES);
  return row ? boxesIn(row) : [];
}

/** The field that an element stands for: itself, the one that it labels or lies in, or the only one in it. */
export function fieldBehind(element: Element): Element | undefined {
  const around = closest(element, (each) => kindOf(each) || (each instanceof HTMLLabelElement && each.control));
  const catcher = around && around.getClientRects().length > 0 ? undefined : keyCatcherOf(element);
  if (catcher) return catcher;
  if (around) return around instanceof HTMLLabelElement ? (around.control ?? undefined) : around;
  const inside = queryAll('input,textarea,select,[contenteditable]', element).filter(
    (each) => kindOf(each) && isVisible(each),
  );
  const editors = inside.filter(isEditingHost);
  const [only, other] = editors.length > 0 ? editors : inside;
  return other && !inside.every(takesOneCharacter) ? undefined : only;
}

export function aroundSelection(field: Element, value: string): { head: string; tail: string } {
  if (kindOf(field) === 'text' && isNativeField(field) && field.selectionStart !== null)
    return { head: value.slice(0, field.selectionStart), tail: value.slice(field.selectionEnd ?? 0) };
  return { head: getSelection()?.type === 'Range' ? '' : value, tail: '' };
}

export function roomIn(field: Element): number | undefined {
  if (kindOf(field) !== 'text' || !isNativeField(field)) return undefined;
  const { head, tail } = aroundSelection(field, field.value);
  if (field.maxLength > 0) return Math.max(field.maxLength - (head + tail).length, 0);
  return rowOfBoxes(field).length > 0 ? 1 : undefined;
}
