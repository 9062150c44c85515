/** Elements that a page made operable without saying so in their role. */

import { wrapMethod } from '../natives.ts';
import { isItem, isSortable } from './list-items.ts';
import type { Style } from './style.ts';
import { parentOf } from './tree.ts';

const POINTER_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
const POINTER_PROPS = ['onClick', 'onDoubleClick', 'onMouseDown', 'onPointerDown'];
/** From the element with the handler down to the items: a table, its head and its row. */
const MAX_LIST_DEPTH = 3;

const listenedTo = new WeakSet<object>();

export function trackListeners(): void {
  wrapMethod(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    if (target instanceof Element && typeof args[0] === 'string' && POINTER_EVENTS.test(args[0]))
      listenedTo.add(target);
    return proceed(...args);
  });
}

/** `looks`: its cursor or attributes invite a click. `listens`: it has a handler, perhaps for its children's sake. */
type Invitation = 'looks' | 'listens' | undefined;

/** A list that takes the clicks for its items passes its invitation on to each of them. */
export function clickability(element: Element, style: Style): Invitation {
  const own = ownInvitation(element, style);
  if (element.firstElementChild && !holders.has(element)) holders.set(element, { invitation: own });
  if (own) return listsIn(element).length > 0 && !isItem(element) ? undefined : own;
  const list = element.parentElement;
  const offered = list ? invitationToItemsOf(list) : undefined;
  return offered && isItem(element) ? offered : undefined;
}

function invitationToItemsOf(list: Element): Invitation {
  const facts = factsOf(list);
  if ('forItems' in facts) return facts.forItems;
  let holder: Element | null = list;
  for (let levels = 1; holder && !invitationOfHolder(holder); levels++)
    holder = levels < MAX_LIST_DEPTH ? holder.parentElement : null;
  facts.forItems = holder && !isItem(holder) && listsIn(holder).includes(list) ? invitationOfHolder(holder) : undefined;
  return facts.forItems;
}

function ownInvitation(element: Element, style: Style): Invitation {
  if (element === document.body || element === document.documentElement) return undefined;
  if (element instanceof HTMLLabelElement && element.control) return undefined;
  const { cursor } = style;
  if (cursor === 'pointer' || cursor === 'grab' || cursor === 'move') {
    const parent = parentOf(element);
    // A link with no address has the cursor of the row around it, and is a control of its own all the same.
    const isBareLink = element.localName === 'a' && element.hasChildNodes() && !element.hasAttribute('name');
    if (isBareLink || !parent || getComputedStyle(parent).cursor !== cursor) return 'looks';
  }
  const hasAttributes = element.hasAttributes();
  if (hasAttributes && (element.getAttribute('draggable') === 'true' || element.hasAttribute('onclick')))
    return 'looks';
  if (isSortable(element)) return 'looks';
  const isTabStop = hasAttributes && element.hasAttribute('tabindex') && (element as HTMLElement).tabIndex >= 0;
  return isTabStop || hasClickHandler(element) ? 'listens' : undefined;
}

interface HolderFacts {
  invitation: Invitation;
  lists?: Element[];
  /** What it, or a holder around it, passes on to those of its children that are items. */
  forItems?: Invitation;
}

/** Every item of a list asks the same of it. */
let holders = new WeakMap<Element, HolderFacts>();

/** Call before each request, as handlers and styles change without notice. */
export function forgetClickables(): void {
  holders = new WeakMap();
}

function factsOf(holder: Element): HolderFacts {
  const known = holders.get(holder);
  if (known) return known;
  const facts = { invitation: ownInvitation(holder, getComputedStyle(holder)) };
  holders.set(holder, facts);
  return facts;
}

/** A tab stop alone says nothing of clicks on what is inside. */
function invitationOfHolder(holder: Element): Invitation {
  const { invitation } = factsOf(holder);
  return invitation === 'listens' && !hasClickHandler(holder) ? undefined : invitation;
}

/** The elements in or at `holder` whose children are its items. */
function listsIn(holder: Element): Element[] {
  const facts = factsOf(holder);
  const find = (element: Element, levels: number): Element[] => {
    const { firstElementChild: first, childElementCount: count } = element;
    if (!first || levels === MAX_LIST_DEPTH) return [];
    const isTablePart = /^(table|thead|tbody)$/.test(element.localName);
    const inner = isTablePart
      ? [...element.children].filter((part) => !isItem(part))
      : count === 1 && !isItem(first)
        ? [first]
        : [];
    const hasItems = isItem(first) || isItem(element.lastElementChild ?? first);
    return [...(hasItems ? [element] : []), ...inner.flatMap((each) => find(each, levels + 1))];
  };
  facts.lists ??= invitationOfHolder(holder) ? find(holder, 0) : [];
  return facts.lists;
}

export function hasClickHandler(element: Element): boolean {
  const { onclick, onmousedown, ondblclick } = element as HTMLElement;
  return Boolean(onclick || onmousedown || ondblclick) || listenedTo.has(element) || hasFrameworkHandler(element);
}

/** Listeners that were added before this script arrived can't be seen, but React, Vue and jQuery leave them on the element. */
function hasFrameworkHandler(element: Element): boolean {
  const keys = Reflect.ownKeys(element);
  return (
    keys.length > 0 &&
    keys.some((key) => {
      const name = String(key);
      if (!/^(__reactProps|Symbol\(_vei|_vei|jQuery\d)/.test(name)) return false;
      const record = Reflect.get(element, key);
      return record?.events?.click || POINTER_PROPS.some((prop) => record?.[prop]);
    })
  );
}

export function isScroller(element: Element, style: Style): boolean {
  if (style.overflow === 'visible' || !/auto|scroll/.test(style.overflow) || element === document.documentElement)
    return false;
  // The body's overflow applies to the viewport, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}
