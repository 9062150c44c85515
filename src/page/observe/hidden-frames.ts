/** What the browser does in each frame besides the page's callbacks, done by script while the window is hidden. */
import { addHiddenFrameStep } from '../clock.ts';
import { closest, rootScroller } from '../dom/tree.ts';
import { onWindow, wrapMethod, wrapSetter } from '../natives.ts';
import { runningAnimations } from './rendering.ts';

const MAX_SCROLLERS = 200;

/** Where each scroller stood when the page last heard of it. */
const positions = new Map<Element, string>();

const positionOf = ({ scrollLeft, scrollTop }: Element) => `${scrollLeft} ${scrollTop}`;

/** Call before scrolling anything around the element, so that the page gets its scroll event. */
export function watchScrollersAround(element: Element | undefined): void {
  if (!document.hidden) return;
  closest(element, (each) => {
    const mayScroll = each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth;
    if (mayScroll && !positions.has(each) && positions.size < MAX_SCROLLERS) positions.set(each, positionOf(each));
  });
}

function sendScrollEvents(): void {
  const root = rootScroller();
  if (root && !positions.has(root)) positions.set(root, '0 0');
  for (const [scroller, known] of positions) {
    if (!scroller.isConnected) positions.delete(scroller);
    else if (positionOf(scroller) !== known) {
      positions.set(scroller, positionOf(scroller));
      const target = scroller === root ? document : scroller;
      target.dispatchEvent(new Event('scroll', { bubbles: scroller === root }));
    }
  }
}

/** An animation never starts without frames. Nobody sees it, so it jumps to its end. */
function finishAnimations(): void {
  for (const animation of runningAnimations()) {
    const { effect } = animation;
    const endTime = Number(effect?.getComputedTiming().endTime);
    if (!(effect instanceof KeyframeEffect) || !Number.isFinite(endTime) || animation.playbackRate === 0) continue;
    animation.finish();
    const init = { bubbles: true, elapsedTime: endTime / 1000, pseudoElement: effect.pseudoElement ?? '' };
    if (animation instanceof CSSTransition)
      effect.target?.dispatchEvent(
        new TransitionEvent('transitionend', { ...init, propertyName: animation.transitionProperty }),
      );
    else if (animation instanceof CSSAnimation)
      effect.target?.dispatchEvent(
        new AnimationEvent('animationend', { ...init, animationName: animation.animationName }),
      );
    else animation.dispatchEvent(new Event('finish'));
  }
}

export function standInForFrames(): void {
  addHiddenFrameStep('before', sendScrollEvents);
  addHiddenFrameStep('before', finishAnimations);
  for (const name of ['scrollTop', 'scrollLeft']) wrapSetter(Element.prototype, name, watchScrollersAround);
  for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView'] as const) {
    wrapMethod(Element.prototype, name, (proceed, args, element) => {
      watchScrollersAround(element);
      return proceed(...args);
    });
  }
  onWindow(['scroll'], ({ target, isTrusted }) => {
    const scroller = target === document ? rootScroller() : (target as Element);
    if (isTrusted && (target === document || positions.has(scroller))) positions.set(scroller, positionOf(scroller));
  });
}
