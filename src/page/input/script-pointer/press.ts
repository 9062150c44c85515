/** What the browser does by default when a button goes down, and as the pointer then moves and lets go. */
import type { Point } from '../../../protocol/page/places.ts';
import { closest, focusedElement, isDropDown, isWithin } from '../../dom/tree.ts';
import { afterHandlers, focusWindow, onWindow } from '../../natives.ts';
import { markAsOwnerEvent } from '../owner-events.ts';
import { isScriptPointerEvent, type PointerFacts } from './events.ts';
import { isTextField, offsetAt, selectInField } from './field-caret.ts';

const THUMB_PX = 16;

/** The rest of a press. */
export interface Pressing {
  moveTo?(point: Point): void;
  release?(): void;
}

let isSliderPressed = false;
/** The option of each list from which a click with Shift selects. */
const anchors = new WeakMap<Element, HTMLOptionElement>();

function isSlider(element: unknown): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'range' && !element.disabled;
}

/** WebKit would begin a drag of its own, which no release by script ends. */
export function keepSlidersFromBrowser(): void {
  onWindow(['mousedown'], (event) => {
    if (!isScriptPointerEvent(event) || !isSlider(event.composedPath()[0])) return;
    afterHandlers(event, () => {
      isSliderPressed = !event.defaultPrevented;
      event.preventDefault();
    });
  });
}

/** Whether the last press was prevented only by `keepSlidersFromBrowser`. */
export function takeSliderPress(): boolean {
  const wasPressed = isSliderPressed;
  isSliderPressed = false;
  return wasPressed;
}

export function pressOn(element: Element, facts: PointerFacts, button: number, count: number): Pressing {
  const point = { x: facts.clientX, y: facts.clientY };
  const sliding = button === 0 && isSlider(element) && slide(element, facts);
  moveFocusTo(element);
  if (sliding || button !== 0 || element.matches(':disabled') || isDropDown(element)) return sliding || {};
  if (element instanceof HTMLOptionElement) return chooseOption(element, facts);
  if (isTextField(element)) {
    const anchor = facts.shiftKey ? (element.selectionStart ?? 0) : offsetAt(element, point);
    const moveTo = (to: Point) => selectInField(element, anchor, offsetAt(element, to));
    moveTo(point);
    if (count === 1) return { moveTo };
    if (count === 2 && element.type !== 'password') selectInField(element, ...wordAround(element.value, anchor));
    else selectParagraph();
    return {};
  }
  return selectsText(element) ? selectText(point, count, facts.shiftKey ?? false) : {};
}

function moveFocusTo(element: Element): void {
  focusWindow();
  const takesFocus = (each: Element) =>
    ((each as HTMLElement).tabIndex >= 0 || each.hasAttribute('tabindex') || isEditingRoot(each)) &&
    !each.matches(':disabled,a:not([href],[tabindex])');
  const target = closest(element, takesFocus) as HTMLElement | undefined;
  const current = focusedElement() as HTMLElement | undefined;
  if (!target) current?.blur();
  else if (target !== current && !(target.shadowRoot?.delegatesFocus && isWithin(current, target)))
    target.focus({ preventScroll: true });
}

function isEditingRoot(element: Element): boolean {
  return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
}

/** A press on a button leaves the selection alone, which is what an editor's toolbar relies on. */
function selectsText(element: Element): boolean {
  if ((element as HTMLElement).isContentEditable) return true;
  const keepsSelection = (each: Element) =>
    each.matches('button,input,select,a[href],[draggable=true]') || getComputedStyle(each).webkitUserSelect === 'none';
  return !closest(element, keepsSelection);
}

function selectText(point: Point, count: number, extendsSelection: boolean): Pressing {
  const selection = getSelection();
  const caretAt = ({ x, y }: Point) => document.caretRangeFromPoint(x, y);
  const caret = caretAt(point);
  if (!selection || !caret) return {};
  const moveTo = (to: Point) => {
    const end = caretAt(to);
    if (end && selection.rangeCount > 0) selection.extend(end.startContainer, end.startOffset);
  };
  const { startContainer: node, startOffset: offset } = caret;
  if (extendsSelection && selection.rangeCount > 0) moveTo(point);
  else selection.collapse(node, offset);
  if (count === 1) return { moveTo };
  if (count > 2) selectParagraph();
  else if (node instanceof Text) {
    const [start, end] = wordAround(node.data, offset);
    selection.setBaseAndExtent(node, start, node, end);
  }
  return {};
}

function wordAround(text: string, offset: number): [number, number] {
  const word = new Intl.Segmenter(undefined, { granularity: 'word' })
    .segment(text)
    .containing(Math.min(offset, text.length - 1));
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

function selectParagraph(): void {
  getSelection()?.modify('move', 'backward', 'paragraphboundary');
  getSelection()?.modify('extend', 'forward', 'paragraphboundary');
  // The line end belongs to it.
  getSelection()?.modify('extend', 'forward', 'character');
}

function notify(element: Element, type: 'input' | 'change', { isOwners }: PointerFacts): void {
  const event = new Event(type, { bubbles: true, composed: type === 'input' });
  element.dispatchEvent(isOwners ? markAsOwnerEvent(event) : event);
}

function chooseOption(option: HTMLOptionElement, facts: PointerFacts): Pressing {
  const list = option.closest('select');
  if (!list) return {};
  const chosen = () => [...list.options].map(({ selected }) => selected).join();
  const before = chosen();
  const anchor = list.multiple && facts.shiftKey ? (anchors.get(list) ?? option) : option;
  anchors.set(list, anchor);
  const isInRange = ({ index, disabled }: HTMLOptionElement) =>
    !disabled && (index - anchor.index) * (index - option.index) <= 0;
  if (list.multiple && (facts.ctrlKey || facts.metaKey)) option.selected = !option.selected;
  else for (const each of list.options) each.selected = isInRange(each);
  return {
    release() {
      if (chosen() !== before) for (const type of ['input', 'change'] as const) notify(list, type, facts);
    },
  };
}

function slide(range: HTMLInputElement, facts: PointerFacts): Pressing {
  const start = range.value;
  const moveTo = ({ x, y }: Point) => {
    const { left, bottom, width, height } = range.getBoundingClientRect();
    const [along, length] = height > width ? [bottom - y, height] : [x - left, width];
    const fraction = Math.min(Math.max((along - THUMB_PX / 2) / (length - THUMB_PX), 0), 1);
    const isReversed = height <= width && getComputedStyle(range).direction === 'rtl';
    const [min, max] = [Number(range.min || 0), Number(range.max || 100)];
    const before = range.value;
    // React puts its own setter on the element, and ignores a change that goes through it.
    Reflect.set(HTMLInputElement.prototype, 'value', min + (isReversed ? 1 - fraction : fraction) * (max - min), range);
    if (range.value !== before) notify(range, 'input', facts);
  };
  moveTo({ x: facts.clientX, y: facts.clientY });
  return { moveTo, release: () => range.value !== start && notify(range, 'change', facts) };
}
