/** Watches real input arrive, so that an action reports where it landed and never hits the wrong element. */

import { INPUT_EXPECTED_MS } from '../../common/times.ts';
import type { Arrival } from '../../protocol/page/input.ts';
import type { Identity, Point } from '../../protocol/page/places.ts';
import { labelFor, roleAndNameOf } from '../dom/names.ts';
import { changeIn } from '../dom/query.ts';
import { forgetRows, rowTextOf } from '../dom/rows.ts';
import { closest, hitTest, isDropDown, isElement, isFrame } from '../dom/tree.ts';
import { afterHandlers, now, onWindow } from '../natives.ts';
import { hitOperates } from './aim.ts';
import { isScriptPointerEvent } from './script-pointer/events.ts';

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const ENDS_CLICK = /^(click|auxclick|contextmenu)$/;
const SAME_POINT_PX = 3;
/** After that, real input is the owner's. */
const LATE_INPUT_MS = 1000;

type Gesture = 'click' | 'hover' | 'keys';

interface Expectation {
  gesture: Gesture;
  element?: Element | undefined;
  identity?: Identity | undefined;
  point?: Point | undefined;
  /** Absent where input is only being withheld. */
  isAwaited?: true;
  /** The element was still what it had been when the pointer first came. */
  isConfirmed?: boolean;
  landing: Arrival['delivery'];
  until: number;
}

let expected: Expectation | undefined;
let withheldUntil = 0;

export function identityOf(element: Element): Identity {
  forgetRows();
  return { label: labelFor(roleAndNameOf(element)), row: rowTextOf(element) };
}

export function expectInput(gesture: Gesture | undefined, element: Element | undefined, point?: Point): void {
  withheldUntil = 0;
  // Input into an embedded document raises no event in this one.
  const isOpaque = element && (isFrame(element) || /^(embed|object)$/.test(element.localName));
  const identity = element && gesture === 'click' ? identityOf(element) : undefined;
  const until = now() + INPUT_EXPECTED_MS;
  expected = gesture && {
    gesture,
    element,
    identity,
    point,
    isAwaited: true,
    landing: isOpaque ? 'landed' : 'nothing',
    until,
  };
}

/** Undefined unless input is awaited. */
export function landing(): Arrival['delivery'] | undefined {
  return expected?.isAwaited && expected.landing;
}

/** Real input that has not come is made again by script, and must not count a second time if it comes after all. */
export function endExpectation(): Arrival['delivery'] {
  const delivery = landing() ?? 'nothing';
  expected =
    expected && delivery === 'nothing'
      ? { gesture: expected.gesture, landing: 'missed', until: now() + LATE_INPUT_MS }
      : undefined;
  return delivery;
}

/** For the release of a real press that the page has already seen end. */
export function withholdRelease(isOn: boolean): void {
  expected = isOn ? { gesture: 'click', landing: 'missed', until: now() + LATE_INPUT_MS } : undefined;
  withheldUntil = expected?.until ?? 0;
}

function current(event: Event, gesture: Gesture): Expectation | undefined {
  return event.isTrusted && expected?.gesture === gesture && now() < expected.until ? expected : undefined;
}

function hits({ element, identity }: Expectation, event: MouseEvent): boolean {
  if (!element) return true;
  // The path hides what lies in closed shadow roots.
  const [inPath] = event.composedPath();
  const candidates = [isElement(inPath) ? inPath : undefined, hitTest(event.clientX, event.clientY)];
  if (element.isConnected) return candidates.some((hit) => hitOperates(hit, element));
  const isSuccessor = (each: Element) =>
    each.localName === element.localName && !(identity && changeIn(each, identity));
  return Boolean(closest(candidates[0], isSuccessor));
}

export function trackInputDelivery(): void {
  // WebKitGTK has no name for the key of Shift+Tab. A getter also serves the listeners that came before this script.
  const { get } = Object.getOwnPropertyDescriptor(KeyboardEvent.prototype, 'key') ?? {};
  Reflect.defineProperty(KeyboardEvent.prototype, 'key', {
    get(this: KeyboardEvent) {
      const key = get?.call(this);
      return key === 'Unidentified' && this.code === 'Tab' ? 'Tab' : key;
    },
  });
  // Before the page's own handlers, which may rename a control under the pointer.
  onWindow(['pointerout', 'pointerover', 'pointermove', 'pointerdown'], (event) => {
    const click = current(event, 'click');
    if (!click?.element?.isConnected || !click.identity || click.isConfirmed !== undefined) return;
    forgetRows();
    click.isConfirmed = !changeIn(click.element, click.identity);
    if (!click.isConfirmed) click.landing = 'missed';
  });
  onWindow<MouseEvent>(PRESS_EVENTS, (event) => {
    const click = current(event, 'click');
    if (isScriptPointerEvent(event)) keepNativeMenusShut(event);
    if (!click) return;
    forgetRows();
    if (click.landing === 'nothing') click.landing = hits(click, event) ? 'pressed' : 'missed';
    if (click.landing === 'missed') {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    if (ENDS_CLICK.test(event.type) && hits(click, event)) click.landing = 'landed';
    keepNativeMenusShut(event);
  });
  onWindow<MouseEvent>(['mousemove'], (event) => {
    const hover = current(event, 'hover');
    const { x, y } = hover?.point ?? { x: event.clientX, y: event.clientY };
    // After a scroll, the browser repeats the last move where the pointer was.
    if (Math.hypot(event.clientX - x, event.clientY - y) > SAME_POINT_PX) return;
    if (hover && hover.landing !== 'landed') hover.landing = hits(hover, event) ? 'landed' : 'missed';
  });
  onWindow(['keyup'], (event) => event.isTrusted && now() < withheldUntil && event.stopImmediatePropagation());
  onWindow<KeyboardEvent>(['keydown'], (event) => {
    const keys = current(event, 'keys');
    if (!keys) return;
    keys.landing = 'landed';
    if (/Mac/.test(navigator.platform)) return;
    if (event.metaKey && event.key.length === 1) afterHandlers(event, () => actAsOnMac(event));
    else if (event.ctrlKey && /^[yz]$/i.test(event.key)) afterHandlers(event, () => undoOrRedo(event));
  });
}

/** WebKitGTK leaves these keys to the program around it. */
function undoOrRedo(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  event.preventDefault();
  document.execCommand(event.key === 'z' ? 'undo' : 'redo');
}

/** WebKitGTK would type the letter of a Meta chord. */
function actAsOnMac(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  event.preventDefault();
  if (event.key === 'a') document.execCommand('selectAll');
}

/** WebDriver can neither see nor close a native menu or picker. The page's own handlers still run. */
function keepNativeMenusShut(event: MouseEvent): void {
  const [target] = event.composedPath();
  const opensList = event.type === 'mousedown' && event.isTrusted && isDropDown(target);
  const opensPicker =
    event.type === 'click' && target instanceof HTMLInputElement && /^(color|file|date.*)$/.test(target.type);
  if (opensList) target.focus();
  if (opensList || opensPicker || event.type === 'contextmenu') afterHandlers(event, () => event.preventDefault());
}
