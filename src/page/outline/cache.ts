/**
 * Lets an action's evidence on a large page walk only what has changed.
 *
 * A block's items are cached while nothing in it or around it has mutated, and each of its elements still shows,
 * clips, holds and lies where it did. That second check is for CSS, which can change a page with no mutation at all.
 */

import { StyleSnapshot } from '../dom/style.ts';
import { elementsOfRule, selectorsOfRules } from '../dom/style-rules.ts';
import { childrenOf, isElement, isFrame, labelsOf, parentOf, shadowOf } from '../dom/tree.ts';
import { isPositionedText, sightOf } from '../dom/unseen.ts';
import { now } from '../natives.ts';
import { takeChanges } from './changes.ts';
import type { Item } from './items.ts';

const LARGE_PAGE_ELEMENTS = 2000;
const VISITS_PER_CLOCK_READ = 64;
const SHOWING = { opacityProperty: true, visibilityProperty: true, checkOpacity: true, checkVisibilityCSS: true };
/** What these show comes from elsewhere in the page, or from state that no probe covers. */
const UNCACHEABLE_TAGS = /^(select|label|slot|details|area|progress|meter|output)$|-/;

/** Says whether the element is a block. */
type Gather = (element: Element, style: StyleSnapshot, out: Item[], inControl: boolean) => boolean;

const shows = (element: Element) => element.checkVisibility(SHOWING);
const showsAndHolds = (element: Element) => {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight, value, checked, indeterminate } =
    element as HTMLInputElement;
  const box = [clientWidth > 0, clientHeight > 0, scrollWidth > clientWidth + 1, scrollHeight > clientHeight + 1];
  return `${shows(element)} ${box} ${checked} ${indeterminate} ${value}`;
};

const blocks = new Map<Element, { items: Item[]; inControl: boolean }>();
/** What `shows` gave for each element, or as a string `showsAndHolds`. */
const probed = new Map<Element, string | boolean>();
/** What `sightOf` gave for each positioned element. */
const sighted = new Map<Element, string>();
/** Any rule may bring their text into sight, and take it out again. */
const onceUnseen = new WeakSet<Element>();
const farReachingRules = selectorsOfRules(
  ({ selectorText, style }) =>
    /[~+]|:(has|checked|target|open|empty|(in)?valid|focus-within|(hover|focus)\S* [^,])/.test(selectorText) &&
    /(^|; )(color|content|cursor|font-size|clip|text-indent|transform|display)\b/.test(style.cssText),
);
let lastMatches = new Map<string, Set<Element>>();
let seesAllRules = true;
let wasCacheUsed = false;
let isCaching = false;
/** Counts the uncacheable elements met so far. A block that holds one is not cached either. */
let uncacheable = 0;
let time = { ends: 0, isUp: false, visits: 0 };

export function clearOutlineCache(): void {
  blocks.clear();
  probed.clear();
  sighted.clear();
}

export function noteUnseenText(holder: Element): void {
  onceUnseen.add(holder);
}

/** Each look at the page asks this, and `length` would count all elements after every change. */
export function isLargePage(): boolean {
  return document.getElementsByTagName('*').item(LARGE_PAGE_ELEMENTS - 1) !== null;
}

/**
 * `read`: for an agent, and so all afresh. `compare`: for evidence. `ahead`: only to fill the cache, which the next
 * comparison checks. `part`: it does not cover the document.
 */
type Purpose = 'read' | 'compare' | 'ahead' | 'part';

/** Runs one walk, and says whether it came to its end within `ms`. */
export function walkWithCache(purpose: Purpose, ms: number, walk: () => void): boolean {
  isCaching = purpose !== 'part' && isLargePage() && 'checkVisibility' in Element.prototype;
  if (purpose !== 'part' && !(purpose === 'ahead' && probed.size > 0)) {
    const changes = isCaching ? takeChanges() : undefined;
    if (changes && purpose === 'compare') evictChanged(changes);
    else clearOutlineCache();
    if (isCaching) evictRestyled();
  }
  wasCacheUsed = isCaching && blocks.size > 0;
  time = { ends: now() + ms, isUp: false, visits: 0 };
  try {
    walk();
    return !time.isUp;
  } finally {
    isCaching = false;
  }
}

export const isTimeUp = () => time.isUp;
export const cachedBlocks = () => blocks.size;

/** Gathers an element into `out`, from the cache if it can. */
export function viaCache(
  element: Element,
  out: Item[],
  inControl: boolean,
  gather: Gather,
  outer?: StyleSnapshot,
): void {
  const known = isCaching ? blocks.get(element) : undefined;
  if (known?.inControl === inControl) {
    for (const item of known.items) out.push(item);
    return;
  }
  time.isUp ||= ++time.visits % VISITS_PER_CLOCK_READ === 0 && now() > time.ends;
  if (time.isUp) return;
  const style = new StyleSnapshot(element, outer);
  const start = out.length;
  const before = uncacheable;
  const isBlock = gather(element, style, out, inControl);
  if (!isCaching) return;
  const name = element.localName;
  const holdsOrClips = name === 'input' || name === 'textarea' || style.overflow !== 'visible';
  probed.set(element, holdsOrClips ? showsAndHolds(element) : shows(element));
  if (isPositionedText(element)) sighted.set(element, sightOf(element));
  if (onceUnseen.has(element)) uncacheable++;
  const isNamedElsewhere = element.hasAttribute('aria-labelledby') || labelsOf(element).length > 0;
  if (UNCACHEABLE_TAGS.test(name) || isNamedElsewhere || isFrame(element) || shadowOf(element)) uncacheable++;
  if (isBlock && uncacheable === before && !time.isUp) blocks.set(element, { items: out.slice(start), inControl });
}

function evictChanged(changes: MutationRecord[]): void {
  const below = new Set<Element>();
  for (const { type, target, addedNodes } of changes) {
    const element = isElement(target) ? target : (target.parentElement ?? (target as ShadowRoot).host);
    // A style sheet, or the document itself: anything may look different.
    if (!element || /^(style|link|head)$/.test(element.localName)) {
      clearOutlineCache();
      return;
    }
    // An attribute can restyle all that is inside, and a new entry renumbers a list.
    if (type === 'attributes' || element.localName === 'ol') below.add(element);
    // One that comes back may have changed while it was out of the document.
    for (const node of addedNodes) if (isElement(node)) below.add(node);
    evictAncestors(element);
  }
  probed.forEach((result, element) => {
    if (!element.isConnected) evict(element);
    else if ((typeof result === 'string' ? showsAndHolds(element) : shows(element)) !== result) below.add(element);
  });
  sighted.forEach((sight, element) => {
    if (sightOf(element) !== sight) below.add(element);
  });
  below.forEach((element) => {
    evictAncestors(element);
    evictSubtree(element);
  });
}

/** A rule that looks at siblings or at a state can restyle what has not changed itself. */
function evictRestyled(): void {
  const selectors = farReachingRules();
  const matches = new Map(selectors?.map((selector) => [selector, new Set(elementsOfRule(selector))]));
  seesAllRules = selectors !== undefined;
  for (const [selector, now] of matches) {
    const before = lastMatches.get(selector) ?? new Set();
    for (const element of [...now, ...before].filter((each) => now.has(each) !== before.has(each))) {
      evictAncestors(element);
      evictSubtree(element);
    }
  }
  lastMatches = matches;
}

/** Whether the last comparison could have missed a change by CSS alone. */
export function mayHaveMissedStyles(): boolean {
  return wasCacheUsed && !seesAllRules;
}

function evict(element: Element): boolean {
  blocks.delete(element);
  sighted.delete(element);
  return probed.delete(element);
}

function evictAncestors(element: Element): void {
  for (let each: Element | undefined = element; each; each = parentOf(each)) blocks.delete(each);
}

function evictSubtree(element: Element): void {
  if (evict(element)) for (const child of childrenOf(element)) if (isElement(child)) evictSubtree(child);
}
