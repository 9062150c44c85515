/** The tree as it is drawn: shadow roots in place of their hosts' children, slots filled. */

import { wrapMethod } from '../natives.ts';
import { changeVersion, noteNewRoot, observeRoot, structureVersion } from '../outline/changes.ts';

const closedRoots = new WeakMap<Element, ShadowRoot>();
let known: { version: number; roots: (Document | ShadowRoot)[] } | undefined;

export function trackShadowRoots(): void {
  wrapMethod(Element.prototype, 'attachShadow', (proceed, args, host) => {
    const root = proceed(...args);
    closedRoots.set(host, root);
    noteNewRoot();
    return root;
  });
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function isElement(node: unknown): node is Element {
  return (node as Node | null)?.nodeType === 1;
}

export function isText(node: Node): node is CharacterData {
  return node.nodeType === 3;
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned;
  const children: Node[] = [];
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

export function parentOf(element: Element): Element | undefined {
  const parent = element.assignedSlot ?? element.parentNode;
  return isElement(parent) ? parent : parent instanceof ShadowRoot ? parent.host : undefined;
}

export function closest(element: Element | undefined, test: (element: Element) => unknown): Element | undefined {
  let current = element;
  while (current && !test(current)) current = parentOf(current);
  return current;
}

export function isWithin(element: Element | undefined, ancestor: Element): boolean {
  return closest(element, (each) => each === ancestor) !== undefined;
}

/** The scope itself, and every shadow root in it. */
export function allRoots<Scope extends Document | Element | ShadowRoot = Document>(
  scope: Scope = document as Scope,
): (Scope | ShadowRoot)[] {
  if (scope !== document) return allRoots().length > 1 || !scope.isConnected ? findRoots(scope) : [scope];
  const version = structureVersion();
  // The parser attaches declarative shadow roots without notice, so a loading document is searched again.
  if (known?.version !== version || document.readyState === 'loading') {
    known = { version, roots: findRoots(document) };
    for (const root of known.roots) observeRoot(root);
  }
  return known.roots as (Scope | ShadowRoot)[];
}

function findRoots<Scope extends Document | Element | ShadowRoot>(scope: Scope): (Scope | ShadowRoot)[] {
  const roots: (Scope | ShadowRoot)[] = [scope];
  const own = isElement(scope) && shadowOf(scope);
  if (own) roots.push(own);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(walker.currentNode as Element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function queryAll(css: string, scope: Document | Element = document): Element[] {
  return allRoots(scope).flatMap((root) => [...root.querySelectorAll(css)]);
}

export function hitTest(x: number, y: number): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || !isWithin(inner, hit)) break;
    hit = inner;
  }
  return hit;
}

export function focusedElement(): Element | undefined {
  let active = document.activeElement ?? undefined;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active)?.activeElement ?? undefined;
  return active === document.body && !document.body?.isContentEditable ? undefined : active;
}

export function linkIn(event: Event): HTMLAnchorElement | undefined {
  return event
    .composedPath()
    .find((node): node is HTMLAnchorElement => node instanceof HTMLAnchorElement && !!node.href);
}

let labelled: { version: number; labels: Map<Element, HTMLLabelElement[]> } | undefined;

/** WebKit searches the whole document for each element's `labels`, so a page of many fields needs an index. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  if (element.localName.includes('-') || element.getRootNode() !== document)
    return [...((element as HTMLInputElement).labels ?? [])];
  const version = changeVersion();
  if (labelled?.version !== version) {
    labelled = { version, labels: new Map() };
    for (const label of document.querySelectorAll('label')) {
      const { control } = label;
      if (control) labelled.labels.set(control, [...(labelled.labels.get(control) ?? []), label]);
    }
  }
  return labelled.labels.get(element) ?? [];
}

/** The number of an element's children, or `most` if there are more. `childElementCount` counts them all each time. */
export function countChildren(element: Element, most: number): number {
  let count = 0;
  for (let child = element.firstElementChild; child && count < most; child = child.nextElementSibling) count++;
  return count;
}

export function isFrame(element: Element): boolean {
  const name = element.localName;
  return (
    name === 'iframe' || name === 'frame' || ((name === 'object' || name === 'embed') && embeddedIndex(element) >= 0)
  );
}

/** The place among `window.frames` of the document in an `<object>` or `<embed>`, or -1. The driver enters those by number. */
export function embeddedIndex(element: Element): number {
  if (element.localName !== 'object' && element.localName !== 'embed') return -1;
  const windows: unknown[] = [...Array(window.length)].map((_, index) => window[index]);
  if (element instanceof HTMLObjectElement) return windows.indexOf(element.contentWindow);
  // An embed doesn't tell its window, so it is matched with those that belong to nothing else.
  const taken: unknown[] = [...document.querySelectorAll<HTMLIFrameElement>('iframe,frame,object')].map(
    (each) => each.contentWindow,
  );
  const free = windows.filter((each) => !taken.includes(each));
  const embeds: Element[] = [...document.querySelectorAll('embed[src]:not([type^="image/"])')];
  return free.length === embeds.length ? windows.indexOf(free[embeds.indexOf(element)]) : -1;
}

/** A select whose options show only in a native popup. */
export function isDropDown(node: unknown): node is HTMLSelectElement {
  return node instanceof HTMLSelectElement && !node.multiple && node.size < 2;
}

/** The element that scrolls the viewport. */
export const rootScroller = () => document.scrollingElement ?? document.documentElement;

export function languageOf(element: Element): string {
  return closest(element, (each) => each.hasAttribute('lang'))?.getAttribute('lang') ?? '';
}
