/** Reading and setting the values of form fields. */

import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Field } from '../../protocol/page/input.ts';
import type { Target } from '../../protocol/page/places.ts';
import { nextTask } from '../clock.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { likenessOf } from '../dom/likeness.ts';
import { isPassword, isPasswordField, stopConcealing } from '../dom/passwords.ts';
import { findTarget, resolveTarget } from '../dom/query.ts';
import { labelWithRef, refOf } from '../dom/refs.ts';
import { checkedState, selectedLabels } from '../dom/states.ts';
import { textOf } from '../dom/text.ts';
import { focusedElement, languageOf } from '../dom/tree.ts';
import { listen, onWindow } from '../natives.ts';
import { MAX_TEXT_CHARS } from '../read/page-text.ts';
import { dropdownAt, noteClosedList, shownChoice } from './dropdowns.ts';
import {
  fieldBehind,
  isNativeField,
  kindOf,
  PICKER_FORMATS,
  rowOfBoxes,
  type TextField,
  takesOneCharacter,
} from './field-kinds.ts';
import { focus } from './focus.ts';
import { dispatchChange } from './forms.ts';
import { hasManyLines, typeAtOnce } from './long-text.ts';
import { optionsNamed, radioNamed, selectOptions, stateNamed } from './options.ts';

export const field: PageApi['field'] = (target, value) => {
  const given = resolveTarget(target);
  const element = radioNamed(value, fieldBehind(given));
  const kind = element && kindOf(element);
  const dropdown =
    !element || (kind === 'text' && element.hasAttribute('readonly')) ? dropdownAt(element ?? given) : undefined;
  if (dropdown || element?.matches('input[role=combobox]')) noteClosedList(dropdown ?? element ?? given, value);
  if (dropdown) {
    const isOpen = dropdown.getAttribute('aria-expanded') === 'true';
    return {
      target: { ref: refOf(dropdown), like: likenessOf(dropdown) },
      kind: 'dropdown',
      isPassword: false,
      isOpen,
    };
  }
  if (!element || !kind) {
    const isFile = given instanceof HTMLInputElement && given.type === 'file';
    const next = isFile ? 'Use upload_file.' : 'Name a field. If it opens a list, click it and then click an option.';
    throw new ToolError('invalid_argument', `${labelWithRef(given)} holds no value to fill. ${next}`);
  }
  refuseReadOnly(element);
  const wanted = kind === 'toggle' ? stateNamed(value, element) : undefined;
  return {
    target: { ref: refOf(element), like: likenessOf(element) },
    kind: kind === 'text' && takesOneCharacter(element) && value.length > 1 ? 'boxes' : kind,
    isPassword: isPasswordField(element),
    toggle: wanted === undefined ? undefined : { wanted, isSo: checkedState(element) === String(wanted) },
  };
};

/** Before any input, so that a value which cannot fit changes nothing. */
export function refuseValue(element: Element, kind: Field['kind'], value: string): void {
  const refusal = (problem: string) => new ToolError('invalid_argument', problem);
  const { type } = element as HTMLInputElement;
  const isNumber = !Number.isNaN(Number(value.trim() || Number.NaN));
  if (kind === 'toggle' && stateNamed(value, element) === undefined)
    throw refusal(
      `${quote(clip(value, 40))} is no state of that control. Give true or false, or a radio button's label.`,
    );
  if ((kind === 'stepper' || (type === 'number' && value)) && !isNumber)
    throw refusal(`${labelWithRef(element)} takes a number. Give one, such as 12.5.`);
  if (element instanceof HTMLSelectElement && !element.disabled) optionsNamed(element, value);
  if (kind !== 'picker') return;
  const fits =
    type === 'color'
      ? /^#[\da-f]{6}$/i.test(value)
      : type === 'range'
        ? isNumber
        : !value || asPickerHolds(type, value);
  if (!fits) throw refusal(`${labelWithRef(element)} does not take that. Write it as ${PICKER_FORMATS[type]}.`);
}

const asPickerHolds = (type: string, value: string) =>
  Object.assign(document.createElement('input'), { type, value }).value;

/** The value for which `change` has been sent already. */
const lastChangeSent = new WeakMap<EventTarget, string>();

/** Browsers send `change` when the focus leaves. A filled value is final, so it is sent at once, and not again then. */
export function suppressRepeatedChangeEvents(): void {
  onWindow(['change'], (event) => {
    const [element] = event.composedPath();
    if (!event.isTrusted || !element || !lastChangeSent.has(element)) return;
    if (lastChangeSent.get(element) === (element as TextField).value) event.stopImmediatePropagation();
    lastChangeSent.delete(element);
  });
}

export async function replaceValue(target: Target, text: string): Promise<ReturnType<PageApi['replaceValue']>> {
  const before = focusedElement();
  await focus(target, false);
  // Pages react to the focus a moment later, as by selecting the text or drawing the field anew.
  if (focusedElement() !== before) await nextTask();
  const element = findTarget(target) as TextField | undefined;
  const outcome = element ? typeOver(element, text, !isPassword(element)) : 'moved';
  if (element?.value === text) stopConcealing(element);
  return outcome;
}

/** With `releasesKey`, the page also hears its last key come up, at which many lists of suggestions open. */
export function typeOver(element: TextField, text: string, releasesKey = false): ReturnType<PageApi['replaceValue']> {
  element.focus({ preventScroll: true });
  element.select();
  if (focusedElement() !== element) return 'moved';
  const before = element.value;
  let wasTaken = false;
  const stop = new AbortController();
  listen(
    element,
    'input',
    () => {
      wasTaken = true;
    },
    { capture: true, signal: stop.signal },
  );
  if (element instanceof HTMLTextAreaElement && hasManyLines(text)) typeAtOnce(element, text);
  else if (text) document.execCommand('insertText', false, text);
  else if (before || element.validity.badInput) document.execCommand('delete');
  stop.abort();
  const { value } = element;
  // A mask that goes by keys draws itself anew at any other input.
  const wasWiped =
    /[\p{L}\p{N}]/u.test(text) &&
    value !== '' &&
    (!/[\p{L}\p{N}]/u.test(value) || (value === before && Boolean(element.onkeydown || element.onkeypress)));
  if (value !== text && (wasWiped || (!wasTaken && value === before))) {
    element.select();
    return 'refused';
  }
  const key = [...text].at(-1);
  if (releasesKey && key && element instanceof HTMLInputElement)
    element.dispatchEvent(
      new KeyboardEvent('keyup', {
        key,
        keyCode: /\w/.test(key) ? key.toUpperCase().charCodeAt(0) : 0,
        bubbles: true,
        composed: true,
      }),
    );
  lastChangeSent.set(element, value);
  if (value !== before) element.dispatchEvent(new Event('change', { bubbles: true }));
  return 'taken';
}

function refuseReadOnly(element: Element): void {
  if (element.hasAttribute('readonly') || element.getAttribute('aria-readonly') === 'true') {
    throw new ToolError('not_actionable', `${labelWithRef(element)} is read-only. If it opens a picker, click it.`);
  }
}

export const setValue: PageApi['setValue'] = (target, value) => {
  const element = resolveTarget(target) as HTMLInputElement | HTMLSelectElement;
  const expected =
    element instanceof HTMLSelectElement ? selectOptions(element, value) : setPickerValue(element, value);
  dispatchChange(element);
  return expected;
};

function setPickerValue(input: HTMLInputElement, value: string): string {
  input.focus({ preventScroll: true });
  // React puts its own setter on the element, and ignores a change that goes through it.
  Reflect.set(HTMLInputElement.prototype, 'value', value, input);
  return input.type === 'range' ? String(Number(value)) : asPickerHolds(input.type, value);
}

export const readFields: PageApi['readFields'] = (targets) =>
  targets.map((target) => {
    const element = findTarget(target);
    if (!element) return null;
    const boxes = rowOfBoxes(element).map(({ value }) => value);
    return {
      value: currentValue(element),
      row: boxes.length > 0 ? boxes.join('') : undefined,
      isSearching: element.matches(
        'input[role=combobox][aria-expanded=true]:not([type=search],search *,[role=search] *)',
      ),
      choice:
        !kindOf(element) || element.matches('input[role=combobox],input[readonly]') ? shownChoice(element) : undefined,
      language: languageOf(element),
    };
  });

export const valueSpellings: PageApi['valueSpellings'] = (target) => {
  const given = resolveTarget(target);
  const element = fieldBehind(given) ?? given;
  if (isPassword(element))
    throw new ToolError(
      'invalid_argument',
      `${labelWithRef(element)} is a password field, whose value is not told. Wait for something else.`,
    );
  return [currentValue(element), ...(element instanceof HTMLSelectElement && !element.multiple ? [element.value] : [])];
};

export function currentValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return selectedLabels(element);
  const shell = shellOf(element);
  if (shell) return textOf(shell, MAX_TEXT_CHARS);
  const value =
    checkedState(element) ?? (isNativeField(element) ? element.value : element.getAttribute('aria-valuenow'));
  return value ?? textOfEditor(element);
}

/** Without the placeholder and the unseen characters that an editor keeps in an empty line. */
function textOfEditor(editor: Element): string {
  const text = textOf(editor, MAX_TEXT_CHARS).replace(/[\u200b\ufeff]/g, '');
  const fixed = editor.querySelector('[contenteditable=false]');
  const isPlaceholder = fixed && getComputedStyle(fixed).pointerEvents === 'none';
  return isPlaceholder && text.trim() === textOf(fixed, MAX_TEXT_CHARS).trim() ? '' : text;
}
