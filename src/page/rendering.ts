/** Work that the browser does for a page after an action: transitions, scrolling, and scripts that it loads. */
import { startWork, type Work } from './activity.ts';
import { allRoots } from './dom.ts';
import { listen, nextFrame, onWindow, setNativeTimeout } from './natives.ts';

const LONGEST_AWAITED_ANIMATION_MS = 5000;
const SCRIPT_WATCH_MS = 5000;

let earlier = new WeakSet<Animation>();
const settledFrames = new WeakSet<EventTarget>();
let scrolling: Work | undefined;
let watchNumber = 0;

export function runningAnimations(): Animation[] {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter(({ playState, timeline }) => playState === 'running' && timeline === document.timeline);
}

export function timeLeft(animation: Animation): number {
  return Number(animation.effect?.getComputedTiming().endTime ?? 0) - Number(animation.currentTime ?? 0);
}

export function isAnimating(): boolean {
  return runningAnimations().some((each) => !earlier.has(each) && timeLeft(each) <= LONGEST_AWAITED_ANIMATION_MS);
}

/** Whether a frame that the action added is still empty. */
export function isLoadingFrame(): boolean {
  return [...document.querySelectorAll('iframe[src]:not([loading=lazy])')].some(
    (frame) => watchNumber > 0 && !settledFrames.has(frame) && frame.clientHeight > 1,
  );
}

export function noteScrolling(): void {
  scrolling?.end();
  const work = startWork('scrolling', 'scrolling');
  scrolling = work;
  // The next frame brings the next scroll event, and intersection callbacks follow it.
  nextFrame()
    .then(nextFrame)
    .then(() => work.end());
}

const addedScripts = new MutationObserver((records) => {
  for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
    if (!(node instanceof HTMLScriptElement) || !node.src || node.noModule || !/^$|script|module/.test(node.type))
      continue;
    const work = startWork(node.src, `script ${node.src}`);
    for (const type of ['load', 'error']) listen(node, type, () => work.end());
  }
});

function noteLoaded({ target }: Event): void {
  if (target) settledFrames.add(target);
}

export function beginRenderingWatch(): void {
  earlier = new WeakSet(runningAnimations());
  for (const frame of document.querySelectorAll('iframe')) settledFrames.add(frame);
  listen(document, 'load', noteLoaded, { capture: true });
  // Bundlers load the code of a route by adding a script to the head or body.
  for (const parent of [document.head, document.body]) if (parent) addedScripts.observe(parent, { childList: true });
  const own = ++watchNumber;
  setNativeTimeout(() => own === watchNumber && addedScripts.disconnect(), SCRIPT_WATCH_MS);
}

export function trackRendering(): void {
  onWindow(['scroll'], noteScrolling);
}
