/**
 * Lets an action's evidence on a large page walk only what has changed.
 *
 * A block's items are cached while nothing in it or around it has mutated, and each of its elements still shows,
 * clips and holds what it did. That second check is for CSS, which can change a page with no mutation at all.
 */

import { type Style, StyleSnapshot } from '../dom/style.ts';
import { childrenOf, isElement, isFrame, labelsOf, parentOf, shadowOf } from '../dom/tree.ts';
import { takeChanges } from './changes.ts';
import type { Item } from './items.ts';

const LARGE_PAGE_ELEMENTS = 2000;
const SHOWING = { opacityProperty: true, visibilityProperty: true, checkOpacity: true, checkVisibilityCSS: true };
/** What these show comes from elsewhere in the page, or from state that no probe covers. */
const UNCACHEABLE_TAGS = /^(select|label|slot|details|area|progress|meter|output)$|-/;

type Probe = (element: Element) => string | boolean;

const shows: Probe = (element) => element.checkVisibility(SHOWING);
const showsAndHolds: Probe = (element) => {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight, value, checked, indeterminate } =
    element as HTMLInputElement;
  const box = [clientWidth > 0, clientHeight > 0, scrollWidth > clientWidth + 1, scrollHeight > clientHeight + 1];
  return `${shows(element)} ${box} ${checked} ${indeterminate} ${value}`;
};

const blocks = new Map<Element, { items: Item[]; inControl: boolean }>();
const probed = new Map<Element, { probe: Probe; result: string | boolean }>();
let isCaching = false;
/** Counts the uncacheable elements met so far. A block that holds one is not cached either. */
let uncacheable = 0;

export function clearOutlineCache(): void {
  blocks.clear();
  probed.clear();
}

/** Runs one walk. `whole`: it covers the document. `mayUseCache`: it is for comparing, not for an agent to read. */
export function walkWithCache(whole: boolean, mayUseCache: boolean, walk: () => void): void {
  const isLarge = whole && document.getElementsByTagName('*').length >= LARGE_PAGE_ELEMENTS;
  isCaching = isLarge && 'checkVisibility' in Element.prototype;
  const changes = isCaching ? takeChanges() : undefined;
  if (changes && mayUseCache) evictChanged(changes);
  else if (whole) clearOutlineCache();
  try {
    walk();
  } finally {
    isCaching = false;
  }
}

/** Gathers an element into `out`, from the cache if it can. `gather` says whether the element is a block. */
export function viaCache(element: Element, out: Item[], inControl: boolean, gather: (style: Style) => boolean): void {
  const known = isCaching ? blocks.get(element) : undefined;
  if (known?.inControl === inControl) {
    for (const item of known.items) out.push(item);
    return;
  }
  const style = new StyleSnapshot(element);
  const [start, before] = [out.length, uncacheable];
  const isBlock = gather(style);
  if (!isCaching) return;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const probe = isField || style.overflow !== 'visible' ? showsAndHolds : shows;
  probed.set(element, { probe, result: probe(element) });
  const isNamedElsewhere =
    element.hasAttribute('aria-labelledby') || ('labels' in element && labelsOf(element).length > 0);
  if (UNCACHEABLE_TAGS.test(element.localName) || isNamedElsewhere || isFrame(element) || shadowOf(element))
    uncacheable++;
  if (isBlock && uncacheable === before) blocks.set(element, { items: out.slice(start), inControl });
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
  probed.forEach(({ probe, result }, element) => {
    if (!element.isConnected) evict(element);
    else if (probe(element) !== result) below.add(element);
  });
  below.forEach((element) => {
    evictAncestors(element);
    evictSubtree(element);
  });
}

function evict(element: Element): boolean {
  blocks.delete(element);
  return probed.delete(element);
}

function evictAncestors(element: Element): void {
  for (let each: Element | undefined = element; each; each = parentOf(each)) blocks.delete(each);
}

function evictSubtree(element: Element): void {
  if (evict(element)) for (const child of childrenOf(element)) if (isElement(child)) evictSubtree(child);
}
