/**
 * IntersectionObserver and ResizeObserver report only in frames, so a hidden window's are fed by script. An observer
 * that the page made before this script arrived keeps its callback to itself, and cannot be fed.
 */
import { addHiddenFrameStep, reportingErrors } from '../clock.ts';
import { parentOf } from '../dom/tree.ts';
import { now, wrapMethod } from '../natives.ts';

const MAX_TARGETS = 5000;

type Observer = IntersectionObserver | ResizeObserver;
type Callback = (entries: object[], observer: Observer) => void;
/** `state` differs whenever the page should hear of the target again. */
type Measure = (target: Element, observer: Observer) => { state: string; entry: object };

const callbacks = new WeakMap<Observer, { callback: Callback; measure: Measure }>();
/** Each observer's targets, with the state that was last reported. */
const observed = new Map<Observer, Map<Element, string | undefined>>();

function follow(name: 'IntersectionObserver' | 'ResizeObserver', measure: Measure): void {
  const original = window[name];
  const prototype: Observer = original.prototype;
  const construct = (target: typeof original, args: unknown[], newTarget: typeof original) => {
    const observer: Observer = Reflect.construct(target, args, newTarget);
    callbacks.set(observer, { callback: args[0] as Callback, measure });
    return observer;
  };
  Reflect.set(window, name, new Proxy(original, { construct } as ProxyHandler<typeof original>));
  wrapMethod(prototype, 'observe', (proceed, args, observer) => {
    proceed(...args);
    if (!callbacks.has(observer)) return;
    const targets = observed.get(observer) ?? new Map();
    if (observed.size >= MAX_TARGETS || targets.size >= MAX_TARGETS) dropDetached();
    if (!targets.has(args[0]) && targets.size < MAX_TARGETS) targets.set(args[0], undefined);
    if (observed.size < MAX_TARGETS) observed.set(observer, targets);
  });
  wrapMethod(prototype, 'unobserve', (proceed, args, observer) => {
    observed.get(observer)?.delete(args[0] as Element);
    if (observed.get(observer)?.size === 0) observed.delete(observer);
    return proceed(...args);
  });
  wrapMethod(prototype, 'disconnect', (proceed, args, observer) => {
    observed.delete(observer);
    return proceed(...args);
  });
}

function dropDetached(): void {
  for (const [observer, targets] of observed) {
    for (const target of targets.keys()) if (!target.isConnected) targets.delete(target);
    if (targets.size === 0) observed.delete(observer);
  }
}

function report(): void {
  for (const [observer, targets] of [...observed]) {
    const { callback, measure } = callbacks.get(observer) ?? {};
    const entries: object[] = [];
    for (const [target, known] of targets) {
      const { state, entry = {} } = measure?.(target, observer) ?? {};
      if (state !== known) entries.push(entry);
      targets.set(target, state);
    }
    if (entries.length > 0) reportingErrors(() => callback?.call(observer, entries, observer));
  }
}

function overlap(a: DOMRect | undefined, b: DOMRect): DOMRect | undefined {
  if (!a) return undefined;
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return right >= left && bottom >= top ? new DOMRect(left, top, right - left, bottom - top) : undefined;
}

function rootBoundsOf({ root, rootMargin }: IntersectionObserver): DOMRect {
  const box = root instanceof Element ? root.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
  const [top = 0, right = 0, bottom = 0, left = 0] = rootMargin.split(' ').map((margin, side) => {
    const whole = side % 2 === 0 ? box.height : box.width;
    return Number.parseFloat(margin) * (margin.endsWith('%') ? whole / 100 : 1);
  });
  return new DOMRect(box.x - left, box.y - top, box.width + left + right, box.height + top + bottom);
}

function measureIntersection(target: Element, observer: IntersectionObserver): ReturnType<Measure> {
  const [box, rootBounds] = [target.getBoundingClientRect(), rootBoundsOf(observer)];
  let shown = target.getClientRects().length > 0 ? overlap(box, rootBounds) : undefined;
  const outermost = [observer.root, document.body, document.documentElement];
  for (let each = parentOf(target); shown && each && !outermost.includes(each); each = parentOf(each))
    if (getComputedStyle(each).overflow !== 'visible') shown = overlap(shown, each.getBoundingClientRect());
  const area = box.width * box.height;
  const ratio = shown ? (area > 0 ? (shown.width * shown.height) / area : 1) : 0;
  const passed = shown ? observer.thresholds.filter((threshold) => threshold <= ratio).length : 0;
  const entry = {
    target,
    time: now(),
    rootBounds,
    boundingClientRect: box,
    intersectionRect: shown ?? new DOMRect(),
    intersectionRatio: ratio,
    isIntersecting: passed > 0,
  };
  return { state: String(passed), entry };
}

function measureSize(target: Element): ReturnType<Measure> {
  const style = getComputedStyle(target);
  const [left = 0, right = 0, top = 0, bottom = 0] = (['Left', 'Right', 'Top', 'Bottom'] as const).map(
    (side) => Number.parseFloat(style[`padding${side}`]) || 0,
  );
  const size = (inlineSize: number, blockSize: number) => [{ inlineSize, blockSize }];
  const [width, height] = [
    Math.max(target.clientWidth - left - right, 0),
    Math.max(target.clientHeight - top - bottom, 0),
  ];
  const outer = target.getBoundingClientRect();
  const entry = {
    target,
    contentRect: new DOMRect(left, top, width, height),
    contentBoxSize: size(width, height),
    borderBoxSize: size(outer.width, outer.height),
  };
  return { state: `${width} ${height}`, entry };
}

export function feedHiddenObservers(): void {
  follow('ResizeObserver', measureSize);
  follow('IntersectionObserver', (target, observer) => measureIntersection(target, observer as IntersectionObserver));
  addHiddenFrameStep('after', report);
}
