/** Watches real input arrive, so that an action reports where it landed and never hits the wrong element. */

import type { Gesture, InputDelivery, Point, Target } from '../../protocol/page/api.ts';
import { labelFor, roleAndNameOf } from '../dom/names.ts';
import { resolveTarget } from '../dom/query.ts';
import { closest, hitTest, isDropDown, isElement, isFrame } from '../dom/tree.ts';
import { afterHandlers, focusWindow, now, onWindow } from '../natives.ts';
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
/** How long input is expected. After that, arriving input is the owner's and not a late action. */
const EXPECTATION_MS = 3000;
const SAME_POINT_PX = 3;

interface Expectation {
  gesture: Gesture;
  element: Element | undefined;
  label: string;
  point?: Point | undefined;
  landing: InputDelivery;
  until: number;
}

let expected: Expectation | undefined;
let withheldUntil = 0;

export function expectInput(gesture: Gesture, target?: Target, point?: Point): void {
  const element = target && resolveTarget(target);
  withheldUntil = 0;
  // Keys go to the frame that the driver entered last, unless this one takes the focus.
  if (gesture === 'keys') focusWindow();
  const label = element ? labelFor(roleAndNameOf(element)) : '';
  // Input into an embedded document raises no event in this one.
  const isOpaque = element && (isFrame(element) || /^(embed|object)$/.test(element.localName));
  expected = {
    gesture,
    element,
    label,
    point,
    landing: isOpaque ? 'landed' : 'nothing',
    until: now() + EXPECTATION_MS,
  };
}

export function landing(): InputDelivery {
  const result = expected?.landing ?? 'nothing';
  if (result !== 'nothing') expected = undefined;
  return result;
}

/** Script input is about to replace the real input, which must not count a second time if it still arrives. */
export function refuseLateInput(): void {
  if (expected) expected = { ...expected, landing: 'missed', until: now() + 500 };
}

/** For the release of a real press that the page has already seen end. */
export function withholdRelease(isOn: boolean): void {
  expected = isOn
    ? { gesture: 'click', element: undefined, label: '', landing: 'missed', until: now() + 500 }
    : undefined;
  withheldUntil = expected?.until ?? 0;
}

function current(event: Event, gesture: Gesture): Expectation | undefined {
  return event.isTrusted && expected?.gesture === gesture && now() < expected.until ? expected : undefined;
}

function hits({ element, label }: Expectation, event: MouseEvent): boolean {
  if (!element) return true;
  // The path hides what lies in closed shadow roots.
  const [inPath] = event.composedPath();
  const candidates = [isElement(inPath) ? inPath : undefined, hitTest(event.clientX, event.clientY)];
  if (element.isConnected) return candidates.some((hit) => hitOperates(hit, element));
  const isSuccessor = (each: Element) =>
    each.localName === element.localName && labelFor(roleAndNameOf(each)) === label;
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
  onWindow<MouseEvent>(PRESS_EVENTS, (event) => {
    const click = current(event, 'click');
    if (isScriptPointerEvent(event)) keepNativeMenusShut(event);
    if (!click) return;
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
