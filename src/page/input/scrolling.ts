/** Scrolling by script, since WebDriver's wheel action moves nothing. */

import type { PageApi } from '../../protocol/page/api.ts';
import { isScroller } from '../dom/clickable.ts';
import { resolveTarget } from '../dom/query.ts';
import { refOf } from '../dom/refs.ts';
import { closest, parentOf, rootScroller } from '../dom/tree.ts';
import { watchScrollersAround } from '../observe/hidden-frames.ts';
import { noteScrolling } from '../observe/rendering.ts';
import { mainScroller } from '../read/stitching.ts';

function scrollerAt(element: Element | undefined): Element {
  return closest(element, (each) => isScroller(each, getComputedStyle(each))) ?? rootScroller();
}

export const scroll: PageApi['scroll'] = (target, { x, y, dx, dy }) => {
  const element = target ? resolveTarget(target) : undefined;
  const hasDistance = [x, y, dx, dy].some((value) => value !== undefined);
  const scroller = element ? scrollerAt(hasDistance ? element : parentOf(element)) : (mainScroller() ?? rootScroller());
  watchScrollersAround(element ?? scroller);
  if (element && !hasDistance) element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  else {
    const screenful = hasDistance ? 0 : Math.min(scroller.clientHeight, innerHeight) * 0.9;
    const left = (x ?? scroller.scrollLeft) + (dx ?? 0);
    scroller.scrollTo({ left, top: (y ?? scroller.scrollTop) + (dy ?? screenful), behavior: 'instant' });
  }
  noteScrolling();
  return scroller === rootScroller() ? null : refOf(scroller);
};

export const scrollPosition: PageApi['scrollPosition'] = (ref) => {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } =
    ref === null ? rootScroller() : resolveTarget({ ref });
  return {
    x: Math.round(scrollLeft),
    y: Math.round(scrollTop),
    maxX: scrollWidth - clientWidth,
    maxY: scrollHeight - clientHeight,
  };
};
