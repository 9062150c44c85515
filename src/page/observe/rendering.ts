/** Work that the browser does for a page after an action: transitions, scrolling, and scripts that it loads. */

import { SETTLE_MS } from '../../common/times.ts';
import { nextFrame } from '../clock.ts';
import { allRoots } from '../dom/tree.ts';
import { isInViewport } from '../dom/visibility.ts';
import { runsBeforePage } from '../injection.ts';
import { listen, now, onWindow } from '../natives.ts';
import { unchangedMs } from '../outline/changes.ts';
import { startWork, type Work } from './activity.ts';
import { hasShortTimers } from './timers.ts';

const AFTER_SCROLL_MS = 100;
const STILL_MS = 100;
let earlier = new WeakSet<Animation>();
const settledFrames = new WeakSet<EventTarget>();
let animation: 'running' | 'ending' | undefined;
let scrolling: Work | undefined;
let lastScroll = Number.NEGATIVE_INFINITY;
let isWatching = false;

export function runningAnimations(): Animation[] {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter(({ playState, timeline }) => playState === 'running' && timeline === document.timeline);
}

export function timeLeft({ effect, currentTime }: Animation): number {
  return Number(effect?.getComputedTiming().endTime ?? 0) - Number(currentTime ?? 0);
}

export function isAnimating(): boolean {
  if (runningAnimations().some((each) => !earlier.has(each) && timeLeft(each) <= SETTLE_MS)) {
    animation = 'running';
  } else if (animation === 'running') {
    // It has ended by the clock, and the page hears of that only with the next frame.
    animation = 'ending';
    nextFrame().then(() => {
      if (animation === 'ending') animation = undefined;
    });
  }
  return animation !== undefined;
}

/** Whether a frame that the action added is still empty. */
export function isLoadingFrame(): boolean {
  return [...document.querySelectorAll('iframe[src]:not([loading=lazy])')].some(
    (frame) => isWatching && !settledFrames.has(frame) && frame.clientHeight > 1,
  );
}

export function loadingImages(): number {
  const isInView = (image: Element) => [...image.getClientRects()].some(isInViewport);
  return [...document.images].filter((image) => !image.complete && isInView(image)).length;
}

/**
 * Whether nothing can move by the next frame. A script that came after the page's own knows only some of its timers, and
 * takes a stretch of several frames without a change as proof that the others move nothing.
 */
export function isAtRest(): boolean {
  const isLoaded = document.readyState === 'complete' && document.fonts.status === 'loaded';
  return (
    (runsBeforePage || unchangedMs() > STILL_MS) &&
    isLoaded &&
    !hasShortTimers() &&
    now() - lastScroll > AFTER_SCROLL_MS &&
    runningAnimations().length === 0
  );
}

/** The page hears of a scroll only with the next frame, and is not at rest meanwhile. */
export function expectScrollEvent(): void {
  lastScroll = now();
}

export function noteScrolling(): void {
  lastScroll = now();
  scrolling?.end();
  const work = startWork('scrolling', 'scrolling');
  scrolling = work;
  // The next frame brings the next scroll event, and intersection callbacks follow it.
  nextFrame()
    .then(nextFrame)
    .then(() => work.end());
}

function isLoadedCode(node: Node): node is HTMLElement {
  if (node instanceof HTMLLinkElement) return /^(stylesheet|modulepreload)$/.test(node.rel) && node.href !== '';
  return node instanceof HTMLScriptElement && node.src !== '' && !node.noModule && /^$|script|module/.test(node.type);
}

/** Bundlers load the code of a route by adding a script or a link. */
export function followLoadedCode(node: Node): void {
  if (!isLoadedCode(node)) return;
  const url = node.getAttribute('src') ?? node.getAttribute('href');
  const work = startWork(`${url}`, `${node.localName} ${url}`);
  for (const type of ['load', 'error']) listen(node, type, () => work.end());
}

export function expectFrameLoad(frame: Element): void {
  settledFrames.delete(frame);
}

function noteLoaded({ target }: Event): void {
  if (target) settledFrames.add(target);
}

export function beginRenderingWatch(): void {
  earlier = new WeakSet(runningAnimations());
  animation = undefined;
  for (const frame of document.querySelectorAll('iframe')) settledFrames.add(frame);
  listen(document, 'load', noteLoaded, { capture: true });
  isWatching = true;
}

export function trackRendering(): void {
  onWindow(['scroll'], noteScrolling);
}
