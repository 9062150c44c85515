/** Reading and setting form fields and editors. */

import { ToolError } from '../../common/errors.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import type { Field, PageApi } from '../../protocol/page/api.ts';
import { nextTask } from '../clock.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { isPassword } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refAndLabel, refOf } from '../dom/refs.ts';
import { isEditingHost, roleOf } from '../dom/roles.ts';
import { checkedState, optionLabel, selectedLabels } from '../dom/states.ts';
import { textOf } from '../dom/text.ts';
import { closest, focusedElement, isFrame, isWithin, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { listen, onWindow } from '../natives.ts';
import { MAX_TEXT_CHARS } from '../read/page-text.ts';
import { dispatchChange } from './forms.ts';
import { hasManyLines, insertLines, typeAtOnce } from './long-text.ts';
import { isDateField } from './script-keys/engine-defaults.ts';

const PICKER_FORMATS: Record<string, string> = {
  date: '2030-01-31',
  time: '13:45',
  'datetime-local': '2030-01-31T13:45',
  month: '2030-01',
  week: '2030-W05',
  color: '#rrggbb',
  range: 'a number',
};
const MAX_OPTIONS_IN_ERROR = 30;
const MIN_MASK_BLANKS = 4;
const MAX_TYPED_LINES = 200;
const AS_FROM_USER = { bubbles: true, cancelable: true, composed: true };

type TextField = HTMLInputElement | HTMLTextAreaElement;

function isNativeField(element: Element): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

function kindOf(element: Element): Field['kind'] | undefined {
  if (element instanceof HTMLSelectElement) return 'select';
  if (checkedState(element) !== null) return 'toggle';
  if (isNativeField(element)) {
    if (element.type in PICKER_FORMATS) return 'picker';
    return /^(button|submit|reset|image|file|hidden)$/.test(element.type) ? undefined : 'text';
  }
  if (isEditingHost(element)) return 'editor';
  return /^(slider|spinbutton)$/.test(roleOf(element) ?? '') ? 'stepper' : undefined;
}

/** The field that an element stands for: itself, the one that it labels or lies in, or the only one in it. */
function fieldBehind(element: Element): Element | undefined {
  const around = closest(element, (each) => kindOf(each) || (each instanceof HTMLLabelElement && each.control));
  if (around) return around instanceof HTMLLabelElement ? (around.control ?? undefined) : around;
  const inside = queryAll('input,textarea,select,[contenteditable]', element).filter(
    (each) => kindOf(each) && isVisible(each),
  );
  const editors = inside.filter(isEditingHost);
  const [only, other] = editors.length > 0 ? editors : inside;
  return other ? undefined : only;
}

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
    kind,
    isPassword: isPassword(element),
    shouldBeChecked: kind === 'toggle' ? stateNamed(value, element) : undefined,
  };
};

function stateNamed(value: string, toggle: Element): boolean | undefined {
  const isRadio = roleOf(toggle) === 'radio';
  if (isRadio && !/^(true|false)$/i.test(value) && hasValueOrName(toggle, value)) return true;
  if (/^(true|on|yes|checked|1)$/i.test(value.trim())) return true;
  return /^(false|off|no|unchecked|0|)$/i.test(value.trim()) ? false : undefined;
}

function hasValueOrName(radio: Element, name: string): boolean {
  return [radio.getAttribute('value') ?? 'on', roleAndNameOf(radio).name].some((own) => sameWords(own, name));
}

/** A radio button stands for its group, where the value names one of the group. */
function radioNamed(value: string, element: Element | undefined): Element | undefined {
  if (!(element instanceof HTMLInputElement) || element.type !== 'radio' || !element.name) return element;
  const group = (queryAll('input[type=radio]') as HTMLInputElement[]).filter(
    ({ name, form }) => name === element.name && form === element.form,
  );
  if (/^(true|false)$/i.test(value)) return element;
  return [element, ...group].find((radio) => hasValueOrName(radio, value)) ?? element;
}

function sameWords(a: string, b: string): boolean {
  return collapse(a).toLowerCase() === collapse(b).toLowerCase();
}

export const focused: PageApi['focused'] = () => {
  const element = focusedElement();
  if (!element || isFrame(element)) return undefined;
  const takesText = /^(text|editor|picker|select)$/.test(kindOf(element) ?? '');
  return { ...refAndLabel(element), isPassword: isPassword(element), takesText, isDate: isDateField(element) };
};

export async function focus(...[target, caretAtEnd]: Parameters<PageApi['focus']>): Promise<void> {
  const given = resolveTarget(target);
  const element = ((given as HTMLElement).tabIndex >= 0 ? given : (fieldBehind(given) ?? given)) as HTMLElement;
  element.focus({ preventScroll: true });
  if (!isWithin(focusedElement(), element) && element !== document.body) {
    throw new ToolError('not_actionable', `${labelWithRef(given)} does not take the focus. Click it, or name a field.`);
  }
  if (!caretAtEnd) return;
  if (isNativeField(element)) {
    const blank = firstBlankOfMask(element);
    if (blank !== undefined) element.setSelectionRange(blank, blank);
    // Unlike setSelectionRange, this works in email and number fields too.
    else getSelection()?.modify('move', 'forward', 'documentboundary');
  } else if (element.isContentEditable) {
    if (isCodeEditor(element) && sendEndKey(element)) return;
    getSelection()?.setBaseAndExtent(element, 0, element, 0);
    getSelection()?.modify('move', 'forward', 'documentboundary');
    // Editors learn of the new selection from an event.
    await nextTask();
  }
}

/** A mask that shows `12__ ____` takes no keys behind its last blank. */
function firstBlankOfMask({ value, selectionStart, selectionEnd }: TextField): number | undefined {
  const blank = value.indexOf('_');
  if (blank < 0 || selectionEnd === null || /[\p{L}\p{N}]/u.test(value.slice(blank))) return undefined;
  // Ordinary text can end in underscores too. A mask has put the caret there, or shows many blanks and no letters.
  const hasCaret = selectionStart === blank && selectionEnd === blank;
  return hasCaret || (value.split('_').length > MIN_MASK_BLANKS && !/\p{L}/u.test(value)) ? blank : undefined;
}

function isCodeEditor(editor: Element): boolean {
  return /\bmonospace\b/.test(getComputedStyle(editor).fontFamily);
}

/** The end of a long document may not be drawn, so only the editor can go there. True if it did. */
function sendEndKey(editor: Element): boolean {
  const modifier = /^Mac/.test(navigator.platform) ? { metaKey: true } : { ctrlKey: true };
  return !editor.dispatchEvent(new KeyboardEvent('keydown', { ...AS_FROM_USER, ...modifier, key: 'End', code: 'End' }));
}

/** True if the editor took the text. The real clipboard is left alone. */
function sendPaste(editor: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !editor.dispatchEvent(new ClipboardEvent('paste', { ...AS_FROM_USER, clipboardData }));
}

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

export async function replaceSelection(text: string): Promise<void> {
  // Editors learn of a new selection, and of what was typed, from events that come a moment later.
  await nextTask();
  const editor = focusedElement();
  // Code editors close the brackets of typed text, and WebKit lays out the page again for each typed line.
  // Other text is typed, since rich editors drop the empty lines of a paste.
  const isLong = hasManyLines(text, MAX_TYPED_LINES);
  const wasPasted = editor && text && (isCodeEditor(editor) || isLong) && sendPaste(editor, text);
  if (!wasPasted && isLong) insertLines(text);
  else if (!wasPasted) document.execCommand(text ? 'insertText' : 'delete', false, text);
  await nextTask();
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

function selectOptions(select: HTMLSelectElement, value: string): string {
  const options = [...select.options];
  const find = (wanted: string) =>
    options.find((option) => optionLabel(option) === wanted) ??
    options.find((option) => option.value === wanted) ??
    options.find((option) => sameWords(optionLabel(option), wanted));
  const wanted = select.multiple && !find(value) ? value.split(',').map(collapse).filter(Boolean) : [value];
  const chosen = wanted.map((each) => {
    const option = find(each);
    if (option?.matches(':disabled'))
      throw new ToolError('not_actionable', `The option ${quote(each)} is disabled. Choose another.`);
    if (option) return option;
    const known = options.slice(0, MAX_OPTIONS_IN_ERROR).map((other) => quote(clip(optionLabel(other), 60)));
    if (options.length > known.length) known.push(`${options.length - known.length} more`);
    throw new ToolError(
      'not_found',
      `${labelWithRef(select)} has no option ${quote(clip(each, 60))}. Choose from ${known.join(', ')}.`,
    );
  });
  select.focus({ preventScroll: true });
  for (const option of options) option.selected = chosen.includes(option);
  return selectedLabels(select);
}

export const readValue: PageApi['readValue'] = (target) => {
  const element = resolveTarget(target);
  if (element instanceof HTMLSelectElement) return selectedLabels(element);
  const value =
    checkedState(element) ?? (isNativeField(element) ? element.value : element.getAttribute('aria-valuenow'));
  return value ?? textOf(element, MAX_TEXT_CHARS);
};
