/** Reports what a person does, while the daemon records. Until then it has no listener. */

import { looksLikeCredential } from '../../common/redact.ts';
import { MAX_FILLED_CHARS, type PersonsStep } from '../../protocol/owner/recording.ts';
import { setOwnTimeout } from '../clock.ts';
import { isPassword } from '../dom/passwords.ts';
import { isControl, isEditingHost } from '../dom/roles.ts';
import { selectedLabels } from '../dom/states.ts';
import { closest, focusedElement, hitTest, isElement, queryAll, shadowOf } from '../dom/tree.ts';
import { nameOfChoice } from '../input/options.ts';
import { isOwnerEvent } from '../input/owner-events.ts';
import { afterHandlers, onWindow, wrapMethod } from '../natives.ts';
import { selectorsOf } from './stable-selectors.ts';
import { deliverStep, hearOfStepsInFrames } from './step-delivery.ts';

/** A click on these changes a value or opens a native picker, and the value is what counts. */
const SET_BY_CLICK = 'select,option,input:is([type=checkbox],[type=radio],[type=range],[type=color],[type=file])';
const BUTTONS = 'input:is([type=submit],[type=button],[type=reset],[type=image])';
const NAMED_KEY = /^(Enter|Escape|Tab|Arrow\w+|Page(Up|Down)|Home|End|Delete|Backspace|F\d\d?)$/;
const MODIFIERS = ['ctrl', 'alt', 'shift', 'meta'] as const;

type Details<Step = PersonsStep> = Step extends unknown ? Omit<Step, 'at' | 'url'> : never;

const epochNow = Date.now;
let isOn = false;
let isListening = false;
/** The owner's event that is being handled. What it causes is theirs too. */
let cause: Event | undefined;
let lastField: { element: Element; selector: string | undefined; value?: string; wasEmptied?: boolean } | undefined;

export function setRecording(isRecording: boolean): void {
  isOn = isRecording;
  if (!isOn) lastField = undefined;
  if (!isOn || isListening) return;
  isListening = true;
  notePasswordFields();
  on<MouseEvent>(['click'], onClick);
  on<KeyboardEvent>(['keydown'], onKey);
  on(['beforeinput'], (event) => noteIfEmptied(targetOf(event)));
  on(['input', 'change'], (event) => noteValue(targetOf(event), event.type === 'input'));
  on(['drop'], () => note({ tool: 'gap', what: 'gesture' }));
  on(['contextmenu'], (event) =>
    afterHandlers(event, () => event.defaultPrevented && note({ tool: 'gap', what: 'gesture' })),
  );
  noteDialogAnswers();
  hearOfStepsInFrames();
  // Rich editors change their text themselves, and raise no input event.
  on(['keyup', 'paste'], (event) => {
    const editor = closest(targetOf(event), isEditingHost);
    if (editor && lastField?.element === editor) setOwnTimeout(() => noteValue(editor));
  });
}

function on<Kind extends Event>(types: string[], handle: (event: Kind) => void): void {
  onWindow<Kind>(types, (event) => {
    if (!isOn || !(isOwnerEvent(event) || (cause && event.isTrusted))) return;
    handle(event);
    // A quick key comes before the timer of the last one.
    if (cause && event.type !== 'keydown') return;
    cause = event;
    setOwnTimeout(() => {
      if (cause === event) cause = undefined;
    });
  });
}

/** Whoever answers. The daemon knows which answers were an agent's. */
function noteDialogAnswers(): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    wrapMethod(window, type, (proceed, args) => {
      const answer: unknown = proceed(...args);
      const text = typeof answer === 'string' && !looksLikeCredential(String(args[0])) ? answer : undefined;
      if (isOn)
        note({
          tool: 'dialog',
          accepts: answer === true || typeof answer === 'string',
          isPrompt: type === 'prompt',
          text,
        });
      return answer;
    });
  }
}

/** A page empties a field once it has taken the entry, and the next one may be the same again. */
function noteIfEmptied(target: Element | undefined): void {
  const field = fieldAround(target);
  if (field && lastField?.element === field && lastField.value && !contentOf(field).trim())
    Object.assign(lastField, { value: '', wasEmptied: true });
}

function fieldAround(target: Element | undefined): Element | undefined {
  return target?.matches('input,textarea,select') ? target : closest(target, isEditingHost);
}

/** A "show password" button may turn one into a text field before anything is typed. */
function notePasswordFields(): void {
  for (const field of queryAll('input[type=password]')) isPassword(field);
}

function note(step: Details, at = epochNow()): void {
  deliverStep({ ...step, at, url: window === window.top ? location.href : undefined });
}

/** An event's path hides what lies in a closed shadow root. */
function targetOf(event: Event): Element | undefined {
  const [first] = event.composedPath();
  if (!isElement(first)) return undefined;
  if (first.shadowRoot || !shadowOf(first)) return first;
  return (event instanceof MouseEvent ? hitTest(event.clientX, event.clientY) : focusedElement()) ?? first;
}

function modifiersOf(event: MouseEvent | KeyboardEvent): string[] {
  return MODIFIERS.filter((modifier) => event[`${modifier}Key`]);
}

function onClick(event: MouseEvent): void {
  notePasswordFields();
  const hit = targetOf(event);
  const element = closest(hit, (each) => isControl(each) || each instanceof HTMLLabelElement) ?? hit;
  // Enter has been recorded as a key, and a label passes its click on to its control.
  const isEcho = event.detail === 0 && cause instanceof KeyboardEvent && cause.key === 'Enter';
  if (!element || isEcho || element.matches(SET_BY_CLICK) || (element as HTMLLabelElement).control) return;
  lastField = undefined;
  const [selector] = selectorsOf(element, 1);
  const count = Math.min(event.detail || 1, 3);
  note(selector ? { tool: 'click', selector, count, modifiers: modifiersOf(event) } : { tool: 'gap', what: 'unnamed' });
}

function onKey(event: KeyboardEvent): void {
  const element = focusedElement();
  const editor = closest(element, isEditingHost);
  noteIfEmptied(editor);
  if (editor && lastField?.element !== editor) lastField = { ...fieldFor(editor), value: contentOf(editor) };
  if (event.isComposing || !isRecordedKey(event, element)) return;
  const key = [...modifiersOf(event), event.key].join('+');
  const step = { tool: 'press_key', key, selector: element && selectorsOf(element, 1)[0] } as const;
  const at = epochNow();
  // In an editor or a textarea Enter makes a new line, unless the page takes it for itself.
  if (event.key === 'Enter' && (editor || element instanceof HTMLTextAreaElement))
    afterHandlers(event, () => event.defaultPrevented && note(step, at));
  else note(step, at);
}

/** Plain characters never count: outside a field too, they could spell a password. */
function isRecordedKey({ key, ctrlKey, metaKey, altKey }: KeyboardEvent, element: Element | undefined): boolean {
  const isField =
    element?.matches(`input:not(${BUTTONS}),textarea,select`) || (element as HTMLElement)?.isContentEditable;
  if (!isField) return NAMED_KEY.test(key) || (key.length === 1 && (ctrlKey || metaKey) && !altKey);
  const mayChooseSuggestion = element instanceof HTMLInputElement && /^(text|search)$/.test(element.type);
  return /^(Enter|Escape|Tab)$/.test(key) || (mayChooseSuggestion && /^Arrow(Up|Down)$/.test(key));
}

function fieldFor(element: Element): NonNullable<typeof lastField> {
  return lastField?.element === element ? lastField : { element, selector: selectorsOf(element, 1)[0] };
}

function contentOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return selectedLabels(field);
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) return String(field.checked);
  return field.matches('input,textarea') ? (field as HTMLInputElement).value : (field as HTMLElement).innerText;
}

function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || field.matches(SET_BY_CLICK)) return false;
  return (
    isPassword(field) ||
    /one-time-code|cc-(number|csc)/.test(field.autocomplete) ||
    [field.name, field.id].some(looksLikeCredential)
  );
}

function noteValue(target: Element | undefined, isInput = false): void {
  const field = fieldAround(target);
  if (!field) return;
  lastField = fieldFor(field);
  const { selector, wasEmptied } = lastField;
  const content = contentOf(field);
  // `change` repeats what `input` has told.
  if (lastField.value === content && !isInput) return;
  Object.assign(lastField, { value: content, wasEmptied: false });
  const isSelect = field instanceof HTMLSelectElement;
  const value = isSelect ? nameOfChoice(field) : content;
  // A page may act on each choice, and then reset the list.
  const isNew = isSelect || wasEmptied;
  if (field.matches('[type=file]')) note({ tool: 'gap', what: 'file' });
  else if (!selector) note({ tool: 'gap', what: 'unnamed' });
  else if (value === undefined) note({ tool: 'gap', what: 'option' });
  else if (value.length > MAX_FILLED_CHARS) note({ tool: 'gap', what: 'long' });
  else if (!isSecret(field) || value === '') note({ tool: 'fill', selector, isNew, value });
  else note({ tool: 'fill', selector, isNew, password: isPassword(field) ? value : undefined });
}
