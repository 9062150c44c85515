/** Whether an element can be acted on, and at which point. */

import { ToolError } from '../../common/errors.ts';
import { SETTLE_MS } from '../../common/times.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { AimOptions, Spot } from '../../protocol/page/input.ts';
import { isSameSpot, type Point, type Target } from '../../protocol/page/places.ts';
import { hasClickHandler } from '../dom/clickable.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { frameElement, frameKeyOf } from '../dom/frames.ts';
import { toBox, toParentPoint, viewportBox } from '../dom/geometry.ts';
import { openModal } from '../dom/modal.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refAndLabel } from '../dom/refs.ts';
import { isControl } from '../dom/roles.ts';
import { isDisabled } from '../dom/states.ts';
import { closest, hitTest, isDropDown, isFrame, isWithin, labelsOf } from '../dom/tree.ts';
import { boxesOf, imageUnder, isVisible, visibleLabelOf } from '../dom/visibility.ts';
import { onScreen } from '../dom/zoom.ts';
import { watchScrollersAround } from '../observe/hidden-frames.ts';
import { expectScrollEvent, runningAnimations, timeLeft } from '../observe/rendering.ts';
import { isInViewport, pointsAt, refuseIfOutside, revealOffsets } from './offsets.ts';

/** Fractions of a box, the middle first. */
const SAMPLE_POINTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y, _, all) => all.map((x) => ({ x, y })));
const ALIGNMENTS = ['center', 'end', 'start'] as const;
const GEOMETRY = /^(transform|translate|scale|rotate|left|top|right|bottom|inset|margin|(max|min)?(width|height))/i;

type Place = Pick<Spot, 'point' | 'inner'>;

export function aim(target: Target, options: AimOptions): (Spot & { hasScrolled: boolean }) | { problem: string } {
  const element = resolveTarget(target);
  const control = element instanceof HTMLLabelElement ? element.control : element.closest('button');
  if (!options.mayBeDisabled && isDisabled(control ?? element))
    return { problem: `${labelWithRef(element)} is disabled` };
  const select = element.closest('select');
  const hasNativeList = isDropDown(select);
  if (hasNativeList && select !== element) {
    throw new ToolError(
      'invalid_argument',
      `That option lies in a native list. Use fill on ${labelWithRef(select)} with its label.`,
    );
  }
  const surfaces = clickTargetsOf(element);
  const [first] = surfaces;
  if (!first) return { problem: `${labelWithRef(element)} is not visible` };
  const motion = motionOf(first);
  if (motion === 'passing') return { problem: `${labelWithRef(element)} is still moving` };

  const anchor = closest(element, (each) => each instanceof HTMLAnchorElement);
  const link = anchor instanceof HTMLAnchorElement ? anchor.href.slice(0, 2000) : undefined;
  const { offsets } = options;
  if (offsets) refuseIfOutside(offsets, first);
  for (const block of [undefined, ...ALIGNMENTS]) {
    for (const surface of offsets ? [first] : surfaces) {
      if (block) reveal(imageUnder(surface) ?? surface, block, 'nearest');
      if (block === 'start' && offsets) revealOffsets(surface, offsets);
      const spot = offsets ? spotAt(offsets, surface, element) : spotOn(surface, element, options);
      if (spot)
        return {
          ...spot,
          center: centerOf(surface),
          box: toBox(onScreen(surface)),
          endlesslyAnimated: motion === 'endless',

          hasScrolled: block !== undefined,
          hasNativeList,
          isOption: element instanceof HTMLOptionElement,
          link,
        };
    }
  }
  const points = offsets ? pointsAt(offsets, first) : [];
  if (!points.every(isInViewport))
    throw new ToolError('invalid_argument', 'Those points do not fit into the viewport together. Give a shorter path.');
  if (!offsets) reveal(first, 'center', 'center');
  return { problem: `${labelWithRef(element)} ${obstacleAt(points[0] ?? centerOf(first), first)}` };
}

function spotAt(offsets: Point[], surface: Element, element: Element): Place | undefined {
  const points = pointsAt(offsets, surface);
  const [point] = points;
  return point && points.every(isInViewport) && hitOperates(hitTest(point.x, point.y), element) ? { point } : undefined;
}

function reveal(element: Element, block: ScrollLogicalPosition, inline: ScrollLogicalPosition): void {
  watchScrollersAround(element);
  element.scrollIntoView({ block, inline, behavior: 'instant' });
  expectScrollEvent();
}

/** What a person would click to operate the element, the best first. */
function clickTargetsOf(element: Element): Element[] {
  const shell = shellOf(element);
  if (shell) return [shell];
  const label = visibleLabelOf(element);
  const { width, height } = element.getBoundingClientRect();
  const isTiny = label && (width <= 2 || height <= 2);
  return [...(isVisible(element) && !isTiny ? [element] : []), ...(label ? [label] : [])];
}

/** Whether input on `hit` operates `element`. */
export function hitOperates(hit: Element | undefined, element: Element): boolean {
  if (isWithin(hit, shellOf(element) ?? element)) return true;
  const control = closest(hit, (each) => isControl(each));
  // A link inside a label takes the click for itself.
  if (labelsOf(element).some((label) => isWithin(hit, label) && !isWithin(control, label))) return true;
  return control !== undefined && isWithin(element, control) && getComputedStyle(element).pointerEvents === 'none';
}

function spotOn(surface: Element, element: Element, { awayFrom, isDrop }: AimOptions): Place | undefined {
  const { clientWidth, clientHeight } = viewportBox();
  let nearLastPress: Point | undefined;
  let onInner: { point: Point; control: Element; isMiddle: boolean } | undefined;
  const spotFor = (point: Point): Place => ({
    point,
    inner:
      onInner && (onInner.isMiddle || point === onInner.point)
        ? { name: labelWithRef(onInner.control), isAvoided: point !== onInner.point }
        : undefined,
  });
  for (const box of boxesOf(surface)
    .slice(0, 10)
    .map((each) => onScreen(surface, each))) {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, clientWidth) - left;
    const height = Math.min(box.bottom, clientHeight) - top;
    if (width < 1 || height < 1) continue;
    for (const spot of SAMPLE_POINTS) {
      const point = { x: Math.floor(left + width * spot.x), y: Math.floor(top + height * spot.y) };
      const hit = hitTest(point.x, point.y);
      if (!hitOperates(hit, element)) continue;
      // A click on a card must not land on the Delete button in its middle.
      const inner = closest(hit, (each) => each === element || isControl(each) || isSmallClickableIn(element, each));
      if (inner && inner !== element && isWithin(inner, element) && !isDrop)
        onInner ??= { point, control: inner, isMiddle: spot === SAMPLE_POINTS[0] };
      else if (isControl(element) && isSameSpot(point, awayFrom)) nearLastPress ??= point;
      else return spotFor(point);
    }
  }
  const point = nearLastPress ?? onInner?.point;
  return point && spotFor(point);
}

/** A control is one whole, whatever its parts listen to. */
function isSmallClickableIn(container: Element, part: Element): boolean {
  const areaOf = (each: Element) => each.getBoundingClientRect().width * each.getBoundingClientRect().height;
  return hasClickHandler(part) && !isControl(container) && areaOf(part) < areaOf(container) / 2;
}

function centerOf(element: Element): Point {
  const { left, top, width, height } = onScreen(element, boxesOf(element)[0]);
  return { x: left + width / 2, y: top + height / 2 };
}

function motionOf(element: Element): 'passing' | 'endless' | undefined {
  const moving = runningAnimations().filter(({ effect }) => {
    if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target) return false;
    const movesBox = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => GEOMETRY.test(name)));
    return movesBox && isWithin(element, effect.target);
  });
  if (moving.length === 0) return undefined;
  return moving.some((animation) => timeLeft(animation) < SETTLE_MS) ? 'passing' : 'endless';
}

function obstacleAt({ x, y }: Point, element: Element): string {
  const hit = hitTest(x, y);
  if (!hit) return 'lies outside the viewport, and scrolling does not bring it in';
  const modal = openModal();
  if (modal && !isWithin(element, modal)) return `is covered by the modal ${labelWithRef(modal)}`;
  if (isWithin(element, hit)) return 'takes no pointer input, or is clipped by what holds it';
  const isLayer = (each: Element) => /fixed|sticky|absolute/.test(getComputedStyle(each).position);
  const cover = closest(hit, (each) => isLayer(each) && !isWithin(element, each)) ?? hit;
  const id = cover.getAttribute('id');
  return `is covered by ${labelWithRef(cover)}${id ? ` (#${id.slice(0, 40)})` : ''}`;
}

export const aimThroughFrame: PageApi['aimThroughFrame'] = (key, inner) => {
  const frame = frameElement(key);
  if (!(frame instanceof HTMLElement)) return { problem: 'its frame is gone' };
  const isReachable = () => {
    const { x, y } = toParentPoint(frame, inner);
    return hitTest(x, y) === frame;
  };
  if (!isReachable()) frame.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  // The frame may be taller than the viewport.
  if (!isReachable()) scrollBy({ top: toParentPoint(frame, inner).y - innerHeight / 2, behavior: 'instant' });
  const point = toParentPoint(frame, inner);
  return isReachable() ? { point } : { problem: `its frame ${obstacleAt(point, frame)}` };
};

export const elementAt: PageApi['elementAt'] = ({ x, y }) => {
  const hit = hitTest(x, y);
  if (!hit) return undefined;
  const element = closest(hit, (each) => isControl(each)) ?? hit;
  const found = { ...refAndLabel(element), isDisabled: isDisabled(element) };
  if (!isFrame(hit) || !(hit instanceof HTMLElement)) return found;
  const origin = toParentPoint(hit, { x: 0, y: 0 });
  const scale = onScreen(hit).width / hit.offsetWidth;
  return {
    ...found,
    inside: { frame: frameKeyOf(hit), point: { x: (x - origin.x) / scale, y: (y - origin.y) / scale } },
  };
};
