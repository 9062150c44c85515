/** Reading and setting the values of form fields. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { isPassword, isPasswordField } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refOf } from '../dom/refs.ts';
import { checkedState, selectedLabels } from '../dom/states.ts';
import { textOf } from '../dom/text.ts';
import { listen, onWindow } from '../natives.ts';
import { MAX_TEXT_CHARS } from '../read/page-text.ts';
import {
  fieldBehind,
  isNativeField,
  kindOf,
  PICKER_FORMATS,
  rowOfBoxes,
  type TextField,
  takesOneCharacter,
} from './field-kinds.ts';
import { dispatchChange } from './forms.ts';
import { hasManyLines, typeAtOnce } from './long-text.ts';
import { radioNamed, selectOptions, stateNamed } from './options.ts';

export const field: PageApi['field'] = (target, value) => {
  const given = resolveTarget(target);
  const element = radioNamed(value, fieldBehind(given));
  const kind = element && kindOf(element);
  if (!element || !kind) {
    const isFile = given instanceof HTMLInputElement && given.type === 'file';
    const next = isFile ? 'Use upload_file.' : 'Name a field; for a custom list, click it and then click an option.';
    throw new ToolError('invalid_argument', `${labelWithRef(given)} holds no value to fill. ${next}`);
  }
  refuseReadOnly(element);
  return {
    target: element === given ? target : { ref: refOf(element) },
    kind: kind === 'text' && takesOneCharacter(element) && value.length > 1 ? 'boxes' : kind,
    isPassword: isPasswordField(element),
    searchesList: kind === 'text' && element.matches('[role=combobox]:not([type=search],search *,[role=search] *)'),
    shouldBeChecked: kind === 'toggle' ? stateNamed(value, element) : undefined,
  };
};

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

export const replaceValue: PageApi['replaceValue'] = (target, text) => {
  const element = resolveTarget(target) as TextField;
  if (element.type === 'number' && Number.isNaN(Number(text))) {
    throw new ToolError('invalid_argument', `${labelWithRef(element)} takes a number. Give one, such as 12.5.`);
  }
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
  element.select();
  if (element instanceof HTMLTextAreaElement && hasManyLines(text)) typeAtOnce(element, text);
  else if (text) document.execCommand('insertText', false, text);
  else if (before || element.validity.badInput) document.execCommand('delete');
  stop.abort();
  const { value } = element;
  if (!wasTaken && value === before && value !== text) return false;
  lastChangeSent.set(element, value);
  if (value !== before) element.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
};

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
  const trial = Object.assign(document.createElement('input'), { type: input.type, value });
  const fits = input.type === 'color' ? /^#[\da-f]{6}$/i.test(value) : value === '' || trial.value !== '';
  if (!fits || (input.type === 'range' && Number.isNaN(Number(value || Number.NaN)))) {
    throw new ToolError(
      'invalid_argument',
      `${labelWithRef(input)} does not take that. Write it as ${PICKER_FORMATS[input.type]}.`,
    );
  }
  input.focus({ preventScroll: true });
  // React puts its own setter on the element, and ignores a change that goes through it.
  Reflect.set(HTMLInputElement.prototype, 'value', value, input);
  return input.type === 'range' ? String(Number(value)) : trial.value;
}

export const readValue: PageApi['readValue'] = (target) => currentValue(resolveTarget(target));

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

export const readRow: PageApi['readRow'] = (target) => {
  const row = rowOfBoxes(resolveTarget(target));
  return row.length > 0 ? row.map(({ value }) => value).join('') : undefined;
};

export const isListOpen: PageApi['isListOpen'] = (target) =>
  resolveTarget(target).getAttribute('aria-expanded') === 'true';
