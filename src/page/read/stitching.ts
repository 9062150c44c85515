/** Scrolls the page tile by tile for a long screenshot, with each fixed bar showing in one tile only. */

import type { PageApi, Tile } from '../../protocol/page/api.ts';
import type { Box, Point } from '../../protocol/page/places.ts';
import { nextFrame, sleep } from '../clock.ts';
import { isScroller } from '../dom/clickable.ts';
import { toBox, viewportBox } from '../dom/geometry.ts';
import { elementOf } from '../dom/refs.ts';
import { closest, hitTest, isWithin, parentOf, queryAll, rootScroller } from '../dom/tree.ts';

const IMAGE_WAIT_MS = 300;
const MAX_PASSING_STEPS = 40;

let stitching:
  | { scroller: Element | undefined; subject: Element | undefined; start: Point; effects: Animation[] }
  | undefined;

/** The element that scrolls in an app whose document doesn't: the one under the middle of the viewport. */
export function mainScroller(): Element | undefined {
  const root = rootScroller();
  if (root.scrollHeight > viewportBox().clientHeight + 1) return undefined;
  return scrollerAround(hitTest(innerWidth / 2, innerHeight / 2));
}

function scrollerAround(element: Element | undefined): Element | undefined {
  return closest(
    element,
    (each) => each.scrollHeight > each.clientHeight + 1 && isScroller(each, getComputedStyle(each)),
  );
}

/** The part of the scrolled content that is on screen, and where on the screen it is. */
function view(scroller: Element | undefined): Tile {
  if (!scroller) {
    const { clientWidth, clientHeight } = viewportBox();
    return { ...toBox({ x: scrollX, y: scrollY, width: clientWidth, height: clientHeight }), onScreen: { x: 0, y: 0 } };
  }
  const { left, top } = scroller.getBoundingClientRect();
  const onScreen = { x: left + scroller.clientLeft, y: top + scroller.clientTop };
  const height = Math.min(scroller.clientHeight, innerHeight - onScreen.y);
  return { ...toBox({ x: scroller.scrollLeft, y: scroller.scrollTop, width: scroller.clientWidth, height }), onScreen };
}

function inContent({ x, y, width, height }: Box, tile: Tile): Box {
  return { x: x - tile.onScreen.x + tile.x, y: y - tile.onScreen.y + tile.y, width, height };
}

export const beginStitching: PageApi['beginStitching'] = (ref, ofContent) => {
  endStitching();
  const named = typeof ref === 'number' ? elementOf(ref) : undefined;
  const subject = ofContent ? undefined : named;
  const scroller = ofContent ? named : subject ? scrollerAround(parentOf(subject)) : mainScroller();
  if (ofContent && named && named.getBoundingClientRect().top < 0) named.scrollIntoView({ behavior: 'instant' });
  stitching = { scroller, subject, start: view(scroller), effects: [] };
  if (subject) return toBox(inContent(subject.getBoundingClientRect(), view(scroller)));
  const { scrollWidth, scrollHeight } = scroller ?? rootScroller();
  return { x: 0, y: 0, width: scrollWidth, height: scrollHeight };
};

export function scrollsWithin(ref: number): boolean {
  return isScroller(elementOf(ref), getComputedStyle(elementOf(ref)));
}

export async function showTile({ x, y }: Point): Promise<Tile> {
  (stitching?.scroller ?? window).scrollTo({ left: x, top: y, behavior: 'instant' });
  // Scroll handlers run in the next frame, and may pin a bar or load an image.
  await nextFrame();
  await Promise.race([loadedImages(), sleep(IMAGE_WAIT_MS)]);
  hidePinned();
  // The second frame begins only once the first has reached the screen.
  await nextFrame();
  await nextFrame();
  return view(stitching?.scroller);
}

/** Passes over the page once, for what it loads or reveals on scrolling. */
export async function prepareFullCapture(medium: 'screen' | 'print'): Promise<boolean> {
  // A snapshot would show such a bar across the middle of the page.
  const isLowBar = (each: Element) => getComputedStyle(each).position === 'fixed' && isLow(each);
  if (stitching?.scroller || (medium === 'screen' && queryAll('*').some(isLowBar))) return false;
  const { scrollHeight } = rootScroller();
  const step = Math.max(innerHeight, scrollHeight / MAX_PASSING_STEPS);
  for (let top = step; top < scrollHeight; top += step) {
    scrollTo({ top, behavior: 'instant' });
    await nextFrame();
  }
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  await nextFrame();
  const images = [...document.images].filter(({ complete }) => !complete).map((image) => image.decode());
  await Promise.race([Promise.allSettled(images), sleep(IMAGE_WAIT_MS)]);
  return true;
}

function isLow(element: Element): boolean {
  return element.getBoundingClientRect().top > innerHeight / 2;
}

function loadedImages(): Promise<unknown> {
  const isAwaited = (image: HTMLImageElement) => {
    const { top, bottom } = image.getBoundingClientRect();
    return !image.complete && bottom > 0 && top < innerHeight;
  };
  return Promise.allSettled([...document.images].filter(isAwaited).map((image) => image.decode()));
}

/** Hides fixed and sticky bars through animations, which change no attribute that the page could observe. */
function hidePinned(): void {
  if (!stitching) return;
  const { scroller, subject } = stitching;
  for (const effect of stitching.effects.splice(0)) effect.cancel();
  const tile = view(scroller);
  const isFirst = tile.x === 0 && tile.y === 0;
  const isLast = tile.y + tile.height >= (scroller ?? rootScroller()).scrollHeight - 1;
  for (const element of queryAll('*')) {
    const { position } = getComputedStyle(element);
    if ((position !== 'fixed' && position !== 'sticky') || isWithin(subject ?? scroller, element)) continue;
    // A bar at the bottom of the viewport belongs at the end of the page.
    const isInItsTile = isLow(element) ? isLast : isFirst;
    if (position === 'fixed' && isInItsTile && !subject) continue;
    const unpinned =
      position === 'fixed' ? { opacity: 0 } : { top: 'auto', bottom: 'auto', left: 'auto', right: 'auto' };
    stitching.effects.push(element.animate([unpinned, unpinned], { duration: 60_000 }));
  }
}

export function endStitching(): void {
  if (!stitching) return;
  for (const effect of stitching.effects) effect.cancel();
  (stitching.scroller ?? window).scrollTo({ left: stitching.start.x, top: stitching.start.y, behavior: 'instant' });
  stitching = undefined;
}
