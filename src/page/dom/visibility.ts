import { withGeneratedText } from './generated-text.ts';
import type { Style } from './style.ts';
import { childrenOf, closest, isElement, labelsOf } from './tree.ts';

const NEVER_SHOWN = new Set([
  'script',
  'style',
  'noscript',
  'template',
  'head',
  'title',
  'desc',
  'defs',
  'symbol',
  'metadata',
]);
const MAX_SEARCHED_FOR_ESCAPE = 100;
const REPLACED = new Set(['select', 'textarea', 'canvas', 'video', 'audio', 'iframe', 'progress', 'meter']);

export function holdsNoContent(element: Element): boolean {
  // WebKit computes no `display: none` for hidden inputs.
  const name = element.localName;
  return NEVER_SHOWN.has(name) || (name === 'input' && (element as HTMLInputElement).type === 'hidden');
}

/** Whether this element hides itself and all that is in it. */
export function hidesSubtree(element: Element, style: Style): boolean {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element).length === 0;
  if (style.display === 'none' || holdsNoContent(element)) return true;
  // Closed menus and toasts hide this way. Transparent native controls don't: they still take clicks.
  if (style.opacity === '0' && style.pointerEvents === 'none') return true;
  const { overflow } = style;
  if (overflow === 'visible' || element === document.body || element === document.documentElement) return false;
  if (style.display === 'contents' || style.display === 'inline') return false;
  const { width, height } = element.getBoundingClientRect();
  if (width > 0 && height > 0) return false;
  return ![...element.querySelectorAll('*')]
    .slice(0, MAX_SEARCHED_FOR_ESCAPE)
    .some((inner) => escapesClipping(inner, element));
}

/** A collapsed box doesn't clip what is placed against the viewport, or against something outside the box. */
function escapesClipping(inner: Element, box: Element): boolean {
  const { position, visibility } = getComputedStyle(inner);
  const isPlacedOutside =
    position === 'fixed' ||
    (position === 'absolute' && inner instanceof HTMLElement && !box.contains(inner.offsetParent));
  if (!isPlacedOutside || visibility !== 'visible') return false;
  // Text for screen readers is placed this way too, in a box of one pixel.
  const { width, height } = inner.getBoundingClientRect();
  return width > 1 && height > 1;
}

/** The children that are drawn, given that the element is. */
export function drawnChildren(element: Element, style: Style): Node[] {
  if (REPLACED.has(element.localName) || style.contentVisibility === 'hidden') return [];
  const children = withGeneratedText(element, inDrawnOrder(inFlexOrder(element, style, childrenOf(element))));
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  return isClosed ? children.filter((child) => isElement(child) && child.localName === 'summary') : children;
}

/** `order` and a reversed direction change what a reader meets first. */
function inFlexOrder(element: Element, { display }: Style, children: Node[]): Node[] {
  if (children.length < 2 || !(display.endsWith('flex') || display.endsWith('grid'))) return children;
  const placed = children.map((node) => ({ node, order: isElement(node) ? Number(getComputedStyle(node).order) : 0 }));
  const ordered = placed.sort((a, b) => a.order - b.order).map(({ node }) => node);
  return display.endsWith('flex') && getComputedStyle(element).flexDirection.endsWith('reverse')
    ? ordered.reverse()
    : ordered;
}

/** A virtual list reuses its rows, and places each by a style of its own. */
function inDrawnOrder(children: Node[]): Node[] {
  if (children.length < 3 || !children.every(isPlacedRow)) return children;
  const rows = children.map((node) => ({ node, top: (node as Element).getBoundingClientRect().top }));
  return rows.sort((a, b) => a.top - b.top).map(({ node }) => node);
}

function isPlacedRow(node: Node): boolean {
  const style = isElement(node) && node.getAttribute('style');
  if (!style || /translate(3d)?\(-?[1-9]/.test(style)) return false;
  return /^(?!.*left: *[1-9]).*((^|[ ;])top:|translate(Y|3d)?\()/.test(style);
}

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).visibility !== 'visible' || boxesOf(element).length === 0) return false;
  return !closest(element, (each) => hidesSubtree(each, getComputedStyle(each)) || isInClosedDetails(each));
}

function isInClosedDetails(element: Element): boolean {
  const parent = element.parentElement;
  return parent instanceof HTMLDetailsElement && !parent.open && element.localName !== 'summary';
}

/** Where an element is drawn. One without a box of its own, such as a link around a float, is where its content is. */
export function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element);
  const hasArea = ({ width, height }: DOMRect) => width > 0 && height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  const content = document.createRange();
  content.selectNodeContents(element);
  return [...content.getClientRects()].filter(hasArea);
}

/** A part of an image map has no box, and is drawn on the image that uses the map. */
export function imageUnder(area: Element): HTMLImageElement | undefined {
  const map = area instanceof HTMLAreaElement && area.closest('map');
  if (!map) return undefined;
  const usesMap = (image: HTMLImageElement) => image.useMap === `#${map.name || map.id}` && isVisible(image);
  return [...(area.getRootNode() as ParentNode).querySelectorAll('img')].find(usesMap);
}

function boxesOfArea(area: HTMLAreaElement): DOMRect[] {
  const image = imageUnder(area);
  if (!image) return [];
  const box = image.getBoundingClientRect();
  if (/^default$/i.test(area.shape)) return [box];
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return [];
  const xs = corners.filter((_, index) => index % 2 === 0);
  const ys = corners.filter((_, index) => index % 2 === 1);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(box.left + left, box.top + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** The label through which a person operates a native control that is hidden. */
export function visibleLabelOf(element: Element): HTMLLabelElement | undefined {
  return labelsOf(element).find(isVisible);
}

export function isInViewport({ left, top, right, bottom }: DOMRect): boolean {
  return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}
