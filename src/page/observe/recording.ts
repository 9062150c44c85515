import { looksLikeCredential } from '../../common/redact.ts';
import type { GAP_KINDS } from '../../protocol/owner/recording.ts';
import { setOwnTimeout } from '../clock.ts';
import { isPassword } from '../dom/passwords.ts';
import { isControl } from '../dom/roles.ts';
import { closest, focusedElement, hitTest, isElement, isWithin, queryAll, shadowOf } from '../dom/tree.ts';
import { isOwnerEvent } from '../input/owner-events.ts';
import { afterHandlers, onWindow, wrapMethod } from '../natives.ts';
import { afterKey, endEntry, fieldAround, noteEdit, skipEdit, takeKey } from './recorded-entries.ts';
import type { StepDetails } from './recorded-steps.ts';
import { epochNow, note, SET_BY_CLICK } from './recorded-steps.ts';
import { selectorsOf } from './stable-selectors.ts';
import { hearOfStepsInFrames } from './step-delivery.ts';

/** Reports what a person does, while the daemon records. Until then it has no listener. */

const NAMED_KEY = /^(Enter|Escape|Tab|Arrow\w+|Page(Up|Down)|Home|End|Delete|Backspace|F\d\d?)$/;
const MODIFIERS = ['ctrl', 'alt', 'shift', 'meta'] as const;
const DRAG_PX = 8;
/** What a page adds within this time after a turn of the wheel counts as loaded by it. */
const AFTER_WHEEL_MS = 1000;

let isOn = false;
let isListening = false;
/** The owner's event that is being handled. What it causes is theirs too. */
let cause: Event | undefined;
/** A list may act on the press, and be gone before any click. So the element is named as the button goes down. */
let press:
  | { element: Element; step: StepDetails | undefined; at: number; x: number; y: number; isOver: boolean }
  | undefined;
/** The kind of gap that was noted last, until the next step. */
let lastGap: string | undefined;

export function setRecording(isRecording: boolean): void {
  if (isOn && !isRecording) endEntry();
  isOn = isRecording;
  if (!isOn || isListening) return;
  isListening = true;
  notePasswordFields();
  on<PointerEvent>(['pointerdown'], onPress);
  on<PointerEvent>(['pointerup'], onRelease);
  on<MouseEvent>(['click'], onClick);
  onWindow(['pagehide'], () => isOn && press && !press.isOver && onRelease(undefined));
  on<KeyboardEvent>(['keydown'], onKey);
  on(['keyup', 'paste'], () => setOwnTimeout(afterKey));
  on(['input', 'change'], (event) => noteEdit(targetOf(event), event.type === 'change'));
  on(['drop'], () => noteGap('gesture'));
  on(['contextmenu'], (event) => afterHandlers(event, () => event.defaultPrevented && noteGap('gesture')));
  on(['wheel'], followWheel);
  noteDialogAnswers();
  hearOfStepsInFrames();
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

function noteStep(step: StepDetails, at?: number): void {
  endEntry();
  lastGap = undefined;
  note(step, at);
}

function noteGap(what: (typeof GAP_KINDS)[number]): void {
  if (what !== lastGap) note({ tool: 'gap', what });
  lastGap = what;
}

/** Whoever answers. The daemon knows which answers were an agent's. */
function noteDialogAnswers(): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    wrapMethod(window, type, (proceed, args) => {
      if (isOn && press && !press.isOver) onRelease(undefined);
      const answer: unknown = proceed(...args);
      const text = typeof answer === 'string' && !looksLikeCredential(String(args[0])) ? answer : undefined;
      const accepts = answer === true || typeof answer === 'string';
      if (isOn) noteStep({ tool: 'dialog', accepts, isPrompt: type === 'prompt', text });
      return answer;
    });
  }
}

/** A "show password" button may turn one into a text field before anything is typed. */
function notePasswordFields(): void {
  for (const field of queryAll('input[type=password]')) isPassword(field);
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

/** With no step where the value is what counts. A label passes its click on to its control. */
function clickOf(event: MouseEvent): { element: Element; step: StepDetails | undefined } | undefined {
  notePasswordFields();
  const hit = targetOf(event);
  const element = closest(hit, (each) => isControl(each) || each instanceof HTMLLabelElement) ?? hit;
  if (!element) return undefined;
  if (element.matches(SET_BY_CLICK) || (element as HTMLLabelElement).control) return { element, step: undefined };
  const [selector] = selectorsOf(element, 1);
  const count = Math.min(event.detail || 1, 3);
  return {
    element,
    step: selector
      ? { tool: 'click', selector, count, modifiers: modifiersOf(event) }
      : { tool: 'gap', what: 'unnamed' },
  };
}

function onPress(event: PointerEvent): void {
  const click = event.button === 0 ? clickOf(event) : undefined;
  // Before the page puts what was picked into the field.
  endEntry();
  if (event.button === 1) noteGap('gesture');
  press = click && { ...click, at: epochNow(), x: event.clientX, y: event.clientY, isOver: false };
}

function onRelease(event: PointerEvent | undefined): void {
  if (!press || press.isOver) return;
  const { element, step, at, x, y } = press;
  press.isOver = true;
  const hasMoved = event && Math.hypot(event.clientX - x, event.clientY - y) > DRAG_PX;
  const isStillOnIt = event && element.matches('a,button,input,textarea') && isWithin(targetOf(event), element);
  if (step && hasMoved && !isStillOnIt) noteGap('gesture');
  else if (step) noteStep(step, at);
}

function onClick(event: MouseEvent): void {
  const last = press;
  press = undefined;
  // Enter has been recorded as a key.
  if (event.detail === 0 && cause instanceof KeyboardEvent && cause.key === 'Enter') return;
  const isOfPress = last && (event.detail > 0 || !(cause instanceof KeyboardEvent));
  const step = isOfPress ? last.step : clickOf(event)?.step;
  if (step && !isOfPress) noteStep(step);
  else if (step?.tool === 'click' && event.detail > 1)
    noteStep({ ...step, count: Math.min(event.detail, 3), isRepeat: true });
}

function onKey(event: KeyboardEvent): void {
  const element = focusedElement();
  const field = fieldAround(element);
  const isEdit = takeKey(event, element);
  if (event.isComposing) return;
  if (isEdit && !isRecordedKey(event, field)) {
    // Outside a field too, plain characters could spell a password. Space presses the control, which makes a click.
    if (!field && /^\S$/u.test(event.key)) noteGap('keys');
    return;
  }
  const key = [...modifiersOf(event), event.key].join('+');
  const step = { tool: 'press_key', key, selector: element && selectorsOf(element, 1)[0] } as const;
  const at = epochNow();
  // In an editor or a textarea Enter makes a new line, unless the page takes it for itself.
  if (event.key === 'Enter' && field && !field.matches('input,select'))
    afterHandlers(event, () => event.defaultPrevented && noteStep(step, at));
  else noteStep(step, at);
  if (!isEdit) skipEdit();
}

function isRecordedKey({ key, ctrlKey, metaKey, altKey }: KeyboardEvent, field: Element | undefined): boolean {
  if (!field) return NAMED_KEY.test(key) || (key.length === 1 && (ctrlKey || metaKey) && !altKey);
  const mayChooseSuggestion = field instanceof HTMLInputElement && /^(text|search)$/.test(field.type);
  return /^(Enter|Escape|Tab)$/.test(key) || (mayChooseSuggestion && /^Arrow(Up|Down)$/.test(key));
}

/** A replay scrolls to each element by itself, but not to what only scrolling brings. */
function followWheel(): void {
  const additions = new MutationObserver((records) => {
    if (records.some(({ addedNodes }) => [...addedNodes].some(isElement))) noteGap('scroll');
  });
  additions.observe(document, { subtree: true, childList: true });
  setOwnTimeout(() => additions.disconnect(), AFTER_WHEEL_MS);
}
