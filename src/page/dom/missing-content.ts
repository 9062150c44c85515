/** Says how much an element holds that is not in the page to be read: the rest of a virtual list, or a drawing. */

import { isScroller } from './clickable.ts';
import { shellOf } from './editor-shells.ts';
import { asGap } from './reading.ts';
import type { Style } from './style.ts';
import { rowsOf } from './tables.ts';
import { closest, parentOf, shadowOf } from './tree.ts';
import { isFadedOut } from './unseen.ts';

const SCROLL_ON = 'Scroll it to read the rest';
const MAX_SAMPLED_NODES = 5000;
const MIN_TALL_PX = 2000;
const MIN_GAP_PX = 100;
const MIN_DRAWING_PX = 100;
const COUNTED = '[aria-rowcount],[aria-setsize]';

/** A canvas is named where it stands, and is no gap in the page's text. */
export function noticeOfMissing(element: Element, style: Style): string | undefined {
  return element.localName === 'canvas' ? drawing(element) : asGap(missingFrom(element, style));
}

function missingFrom(element: Element, style: Style): string | undefined {
  const rowCount = element.getAttribute('aria-rowcount');
  if (rowCount !== null || element.hasAttribute('aria-colcount')) return missingRows(element, Number(rowCount));
  if (element.localName === 'iframe')
    return isFadedOut(element) ? '(This frame is hidden: nobody can see its text.)' : undefined;

  if (hidesShadowRoot(element, style))
    return '(A part of the page is in a closed shadow root, and was not read. A screenshot shows it.)';
  const size = (element.firstElementChild ?? undefined) && setSizeOf(element);
  if (size) return missingItems(element, size);
  // Ace scrolls a bar of its own, beside its text.
  if (element.firstElementChild && shellOf(element.firstElementChild) === element)
    return missingStretch(
      element,
      Math.max(...[...element.children].map(({ scrollHeight, clientWidth }) => (clientWidth < 50 ? scrollHeight : 0))),
    );
  const scrollsInWindow = () =>
    !closest(parentOf(element), (each) => isScroller(each, getComputedStyle(each))) &&
    ![...element.children].some(isTall);
  const mayBeVirtual = isScroller(element, style) || (isTall(element) && scrollsInWindow());
  return mayBeVirtual ? (missingStretch(element) ?? missingSideways(element)) : undefined;
}

/** No script can see into one that it did not see made. Its host takes up room that nothing else explains. */
function hidesShadowRoot(host: Element, { display }: Style): boolean {
  const mayHost = host.localName.includes('-') || /^(div|span|section)$/.test(host.localName);
  if (!mayHost || host.firstElementChild || host.textContent.trim() || shadowOf(host) || !(host instanceof HTMLElement))
    return false;
  const { width, height } = host.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  const style = getComputedStyle(host);
  const lengths = (...names: string[]) =>
    names.reduce((sum, name) => sum + (Number.parseFloat(style.getPropertyValue(name)) || 0), 0);
  const isDecorated = ['::before', '::after'].some((side) => getComputedStyle(host, side).content !== 'none');
  if (isDecorated || style.position === 'absolute' || style.position === 'fixed') return false;
  if (display === 'inline')
    return width > lengths('padding-left', 'padding-right', 'border-left-width', 'border-right-width') + 1;
  const outer = getComputedStyle(parentOf(host) ?? host).display;
  const isSized =
    String(host.computedStyleMap().get('height')) !== 'auto' ||
    style.aspectRatio !== 'auto' ||
    !/^(block|inline-block|flex|grid)$/.test(display);
  const mayBeStretched = /flex|grid/.test(outer) && !host.localName.includes('-');
  return (
    !isSized &&
    !mayBeStretched &&
    height > lengths('padding-top', 'padding-bottom', 'border-top-width', 'border-bottom-width', 'min-height') + 1
  );
}

/** The same for a list that scrolls sideways: its text covers the part in view, and little of the rest. */
function missingSideways(list: Element): string | undefined {
  const { scrollWidth, clientWidth } = list;
  if (scrollWidth < clientWidth * 3 || list.closest(COUNTED) || list.querySelector(`${COUNTED},[aria-colcount]`))
    return undefined;
  const parts = [...list.querySelectorAll('*')];
  if (parts.length > MAX_SAMPLED_NODES) return undefined;
  const columns = new Map<number, number>();
  for (const part of parts.filter(
    (each) => !each.firstElementChild && (each.textContent.trim() || each.matches('img,canvas,video')),
  )) {
    const { left, right } = part.getBoundingClientRect();
    if (right > left) columns.set(Math.round(left), Math.max(right, columns.get(Math.round(left)) ?? left));
  }
  const drawn = lengthCoveredBy(columns, Math.max(clientWidth / 2, MIN_GAP_PX));
  if (columns.size < 2 || drawn < clientWidth * 0.6 || drawn > scrollWidth * 0.6) return undefined;
  return `(Only about ${Number(((100 * drawn) / scrollWidth).toPrecision(2))}% of this list seems to be in the page. Scroll it sideways to read the rest.)`;
}

function isTall(element: Element): boolean {
  return /height: *\d{4}|padding.*\d{4}/.test(element.getAttribute('style') ?? '');
}

function drawing({ clientWidth, clientHeight }: Element): string | undefined {
  const isLarge = Math.min(clientWidth, clientHeight) >= MIN_DRAWING_PX;
  return isLarge
    ? `(A canvas of ${clientWidth} by ${clientHeight} px. Only a screenshot shows what is drawn on it.)`
    : undefined;
}

function ofTotal(present: number, total: number, things: string): string | undefined {
  if (total === -1) return `${present} ${things} of an unknown number`;
  return total > present ? `${present} of ${total} ${things}` : undefined;
}

function missingRows(grid: Element, total: number): string | undefined {
  // A grid with pinned columns has each row several times.
  const distinct = (css: string, index: string) =>
    new Set([...grid.querySelectorAll(css)].map((each) => each.getAttribute(index) ?? each)).size;
  const columns = distinct('[aria-colindex]', 'aria-colindex') || Number(rowsOf(grid)[0]?.slots.length);
  const counts = [
    ofTotal(distinct('tr,[role=row]', 'aria-rowindex'), total, 'rows'),
    columns > 0 && ofTotal(columns, Number(grid.getAttribute('aria-colcount')), 'columns'),
  ].filter(Boolean);
  return counts.length > 0
    ? `(Only ${counts.join(' and ')} are in the page. ${SCROLL_ON}, or turn its pages.)`
    : undefined;
}

/** A list may begin with a spacer, and each of its items may have a wrapper. */
function setSizeOf(list: Element): number | undefined {
  if (list.childElementCount < 2 && !list.matches('ul,ol,[role]')) return undefined;
  const second = list.firstElementChild?.nextElementSibling ?? list.firstElementChild;
  const item = second?.hasAttribute('aria-setsize')
    ? second
    : second?.childElementCount === 1
      ? second.firstElementChild
      : null;
  const isOwn = item?.hasAttribute('aria-setsize') && (item === second || list.childElementCount > 1);
  return isOwn && !list.parentElement?.closest('[role=listbox] [role=group],[role=tree] [role=group]')
    ? Number(item?.getAttribute('aria-setsize'))
    : undefined;
}

function missingItems(list: Element, total: number): string | undefined {
  const present = (list.closest('[role=listbox],[role=menu]') ?? list).querySelectorAll(
    `[aria-setsize="${total}"]`,
  ).length;
  const count = ofTotal(present, total, 'items');
  return count && `(Only ${count} are in the page. ${SCROLL_ON}.)`;
}

/** A list that tells no total gives itself away by its long stretch of nothing. */
function missingStretch(list: Element, whole = list.scrollHeight): string | undefined {
  if (whole < Math.min(MIN_TALL_PX, list.clientHeight * 3) || list.closest(COUNTED) || list.querySelector(COUNTED))
    return undefined;
  /** The bottom of each line, by its top. */
  const lines = new Map<number, number>();
  const range = document.createRange();
  const walker = document.createTreeWalker(list, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let seen = 0; walker.nextNode(); seen++) {
    const node = walker.currentNode;
    // So much content, or content that a walk does not reach, is no sign of a virtual list.
    if (seen > MAX_SAMPLED_NODES || (node instanceof Element && (node.shadowRoot || node.localName === 'slot')))
      return undefined;
    if (
      node instanceof Element ? !node.matches('img,video,canvas,svg,iframe,input,textarea') : !node.textContent?.trim()
    )
      continue;
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    const top = Math.round(box.top);
    if (box.height > 0) lines.set(top, Math.max(box.bottom, lines.get(top) ?? top));
  }
  const visible = visibleHeightOf(list);
  const drawn = lengthCoveredBy(lines, Math.max(visible / 3, MIN_GAP_PX));
  if (lines.size < 3 || drawn < visible * 0.75 || drawn > whole * 0.7 || whole - drawn < visible * 1.5)
    return undefined;
  const percent = Number(((100 * drawn) / whole).toPrecision(2));
  const total = Number(((lines.size * whole) / drawn).toPrecision(2));
  return `(Only about ${percent}% of this list seems to be in the page: ${lines.size} of roughly ${total} lines. ${SCROLL_ON}.)`;
}

function visibleHeightOf(list: Element): number {
  const clipper = closest(
    list,
    (each) => getComputedStyle(each).overflow !== 'visible' && each.clientHeight < innerHeight,
  );
  return Math.min(clipper?.clientHeight || innerHeight, list.clientHeight);
}

/** Lines may stand in several runs, as an editor keeps the one with its caret. A wide gap parts them. */
function lengthCoveredBy(lines: Map<number, number>, gap: number): number {
  let [covered, reached] = [0, Number.NEGATIVE_INFINITY];
  for (const [top, bottom] of [...lines].sort(([a], [b]) => a - b)) {
    covered += Math.max(bottom - (top - reached > gap ? top : reached), 0);
    reached = Math.max(reached, bottom);
  }
  return covered;
}
