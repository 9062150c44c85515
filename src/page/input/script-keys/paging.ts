/** Keys that scroll. They do it at once, since a hidden window plays no animation. */

import { isScroller } from '../../dom/clickable.ts';
import { closest, focusedElement, isElement, rootScroller } from '../../dom/tree.ts';
import { afterHandlers, onWindow } from '../../natives.ts';
import { noteScrolling } from '../../observe/rendering.ts';
import { isMac } from './layout.ts';
import { chordOf, isShifted, keyTarget, type Stroke } from './stroke.ts';

type Scroll = [axis: 'left' | 'top', sign: 1 | -1, distance: (visible: number, whole: number) => number];

/** WebKit's own distances. */
export const pageStep = (visible: number) => Math.max(Math.round(visible * 0.8), isMac() ? visible - 40 : 1);
const lineStep = (visible: number) => (isMac() ? 40 : Math.floor(visible ** (2 / 3)));
const toEnd = (_visible: number, whole: number) => whole;

const SCROLLS: Record<string, Scroll | undefined> = {
  ArrowLeft: ['left', -1, lineStep],
  ArrowRight: ['left', 1, lineStep],
  ArrowUp: ['top', -1, lineStep],
  ArrowDown: ['top', 1, lineStep],
  PageUp: ['top', -1, pageStep],
  PageDown: ['top', 1, pageStep],
  Home: ['top', -1, toEnd],
  End: ['top', 1, toEnd],
};
const ALIASES: Record<string, string | undefined> = {
  'ctrl+Home': 'Home',
  'ctrl+End': 'End',
  'meta+ArrowUp': 'Home',
  'meta+ArrowDown': 'End',
  'alt+ArrowUp': 'PageUp',
  'alt+ArrowDown': 'PageDown',
};

export function scrollByKey(stroke: Stroke): boolean {
  const chord = chordOf(stroke);
  const scroll = SCROLLS[ALIASES[chord] ?? chord];
  return scroll !== undefined && scrollNearest(scroll);
}

export function scrollBySpace(stroke: Stroke): boolean {
  return chordOf(stroke) === ' ' && scrollNearest(['top', isShifted(stroke) ? -1 : 1, pageStep]);
}

/** A real key scrolls by an animation, which a hidden window never plays. */
export function scrollAtOnceWhileHidden(): void {
  onWindow<KeyboardEvent>(['keydown', 'keypress'], (event) => {
    const target = keyTarget();
    const usesKey =
      target.isContentEditable ||
      target.matches(`input,textarea,select,video,audio${event.key === ' ' ? ',button,summary' : ''}`);
    if (!event.isTrusted || !document.hidden || usesKey) return;
    const held = (['ctrl', 'shift', 'alt', 'meta'] as const).filter((modifier) => event[`${modifier}Key`]);
    const scroll = event.type === 'keydown' ? scrollByKey : scrollBySpace;
    afterHandlers(event, () => {
      if (!event.defaultPrevented && scroll({ key: event.key, held, isOwners: false })) event.preventDefault();
    });
  });
}

/** Starts at the focus, or else where the last click left the caret, and goes outwards to one that can still move. */
function scrollNearest([axis, sign, distance]: Scroll): boolean {
  const moves = (scroller: Element) => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollHeight } = scroller;
    const by = sign * distance(axis === 'top' ? clientHeight : clientWidth, scrollHeight);
    scroller.scrollBy({ [axis]: by, behavior: 'instant' });
    return scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
  };
  const caret = getSelection()?.focusNode;
  const start = focusedElement() ?? (isElement(caret) ? caret : (caret?.parentElement ?? undefined));
  const inner = closest(start, (each) => isScroller(each, getComputedStyle(each)) && moves(each));
  const hasMoved = inner !== undefined || (!isViewportLocked(axis) && moves(rootScroller()));
  if (hasMoved) noteScrolling();
  return hasMoved;
}

/** As behind a dialog. A script could scroll it all the same. */
function isViewportLocked(axis: Scroll[0]): boolean {
  const overflows = [document.documentElement, document.body].map(
    (each) => each && getComputedStyle(each)[axis === 'top' ? 'overflowY' : 'overflowX'],
  );
  return /hidden|clip/.test(overflows.find((each) => each !== 'visible') ?? '');
}
