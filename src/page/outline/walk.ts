/** Walks the drawn tree and decides what each element adds to the outline. */

import { clip, collapse } from '../../common/text.ts';
import type { Trace } from '../../protocol/page/watch.ts';
import { clickability, isScroller } from '../dom/clickable.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { isLargerThanPixel, slotOfFrame } from '../dom/frames.ts';
import { mayGenerateText } from '../dom/generated-text.ts';
import { isItem } from '../dom/list-items.ts';
import { rowStates } from '../dom/looks.ts';
import { noticeOfMissing } from '../dom/missing-content.ts';
import { authorName, labelFor, roleAndNameOf } from '../dom/names.ts';
import { formulaOf, marksAround } from '../dom/notation.ts';
import { ordinalOf } from '../dom/ordinals.ts';
import { asGap } from '../dom/reading.ts';
import { labelWithRef } from '../dom/refs.ts';
import { isContainerRole, isControl, isNamedContainerRole, roleOf } from '../dom/roles.ts';
import { sortStates, valueStates } from '../dom/states.ts';
import type { StyleSnapshot } from '../dom/style.ts';
import { CELLS, type Row, rowsByElement, TABLES } from '../dom/tables.ts';
import { gapAround, keepsSpaces, seenTextOf } from '../dom/text.ts';
import { isElement, isFrame, isText, queryAll, shadowOf } from '../dom/tree.ts';
import { holdsUnseenText, isInToast, markedAsHidden } from '../dom/unseen.ts';
import { drawnChildren, hidesSubtree, isVisible, visibleLabelOf } from '../dom/visibility.ts';
import { embeddedPdf } from '../read/pdf-slots.ts';
import { isTimeUp, noteUnseenText, viaCache } from './cache.ts';
import { control, rowHandle } from './control-item.ts';
import {
  BREAK,
  flattened,
  holdsControl,
  type Item,
  isBlank,
  isControlItem,
  KEPT_SPACE,
  normalizeForComparison,
  noticesIn,
  numbered,
  plainText,
  withoutName,
} from './items.ts';

const MAX_REPEATED_CHARS = 80;
const MAX_TOAST_TEXTS = 40;
const TEXT_TAGS = new Set('span code em strong b i u small kbd var td th p div dd dt'.split(' '));
const MEDIA = /^(canvas|video|audio|embed|object)$/;

/** The code editors of this walk by their shells, and the rows of each table that has been met. */
let shells = new Map<Element, Element>();
let tables = new WeakMap<Element, Map<Element, Row> | undefined>();

/** The parts of an overlay that does not call itself a dialog. */
let overlays: Element[] = [];
let toasts: string[] = [];

/** The texts of the last walk that float in a small box of their own. */
export function toastTraces(): Trace[] {
  return toasts.map((text) => ({ kind: 'toast', text }));
}

export function beginWalk(overlayParts: Element[]): void {
  overlays = overlayParts;
  toasts = [];
  shells = new Map(queryAll('textarea').flatMap((area) => (shellOf(area) ? [[shellOf(area) as Element, area]] : [])));
  tables = new WeakMap();
}

/** `inControl`: a handler here is part of the control around it, and no control of its own. */
export function gatherItems(element: Element, out: Item[], inControl = false, outer?: StyleSnapshot): void {
  viaCache(element, out, inControl, gatherUncached, outer);
}

/** Says whether the element is a block. */
function gatherUncached(element: Element, style: StyleSnapshot, out: Item[], inControl: boolean): boolean {
  if (hidesSubtree(element, style)) return false;
  const gap = gapAround(element, style.display);
  const separator = gap === '\n' ? BREAK : ' ';
  if (gap) out.push(separator);
  if (style.visibility !== 'visible') gatherChildren(element, style, out, inControl);
  else if (overlays.includes(element)) gatherOverlay(element, style, out);
  else if (isMereText(element, style)) gatherMereText(element, style, out, inControl);
  else gatherShown(element, style, out, inControl);
  if (gap) out.push(separator);
  return gap === '\n';
}

function gatherOverlay(element: Element, style: StyleSnapshot, out: Item[]): void {
  const items = gatherChildren(element, style, [], false);
  const [first] = items.filter((item) => !isBlank(item));
  const isNamed = typeof first === 'object' && first.kind === 'group' && /^(alert)?dialog/.test(first.line);
  const role = roleOf(element);
  if (isNamed) out.push(...items);
  else if (role && isControl(element, role)) gatherShown(element, style, out, false);
  else gatherContainer(element, role && isContainerRole(role) ? role : 'dialog', items, out);
}

/** Text, perhaps with one element in it. Most elements of a long page are such, and none of the questions of `gatherShown` concern them. */
function isMereText(element: Element, style: StyleSnapshot): boolean {
  return (
    TEXT_TAGS.has(element.localName) &&
    element.firstElementChild === element.lastElementChild &&
    style.overflow === 'visible' &&
    (!element.hasAttributes() || (element.getAttributeNames().every(saysNothingOfRole) && !mayTellMore(element))) &&
    !shadowOf(element) &&
    !(shells.size > 0 && shells.has(element)) &&
    style.contentVisibility !== 'hidden'
  );
}

/** It may be a row with a state, or the host of a closed shadow root. */
const mayTellMore = (element: Element) =>
  element.localName === 'div' && (!element.firstChild || rowStates(element).length > 0);

const saysNothingOfRole = (attribute: string) => attribute === 'class' || attribute === 'id';

function gatherMereText(element: Element, style: StyleSnapshot, out: Item[], inControl: boolean): void {
  if (!inControl && (clickability(element, style) || marksAround(element, style.computed)))
    gatherShown(element, style, out, inControl);
  else if (element.firstElementChild || mayGenerateText(element)) gatherChildren(element, style, out, inControl);
  else gatherText(element.textContent, element, style, out);
}

function gatherChildren(element: Element, style: StyleSnapshot, out: Item[], inControl: boolean): Item[] {
  for (const child of drawnChildren(element, style)) {
    if (isTimeUp()) break;
    if (isElement(child)) gatherItems(child, out, inControl, style);
    else if (isText(child) && style.visibility === 'visible') gatherText(child.data, element, style, out);
  }
  return out;
}

function gatherText(text: string, holder: Element, style: StyleSnapshot, out: Item[]): void {
  if (/\S/.test(text) && holdsUnseenText(holder, style)) {
    noteUnseenText(holder);
    out.push(markedAsHidden(text));
    return;
  }
  if (toasts.length < MAX_TOAST_TEXTS && isInToast(holder) && text.trim()) toasts.push(collapse(text));
  if (/\n| {2}|^ /.test(text) && keepsSpaces(style)) gatherPreformatted(text, out);
  else if (text) out.push(text);
}

function gatherPreformatted(text: string, out: Item[]): void {
  for (const [index, line] of numbered(text.split('\n'))) {
    if (index > 0) out.push(BREAK);
    out.push(line.replaceAll('\t', '    ').replaceAll(' ', KEPT_SPACE));
  }
}

function gatherShown(element: Element, style: StyleSnapshot, out: Item[], inControl: boolean): void {
  const notice = embeddedPdf(element) ? asGap('(A PDF. read_text gives its pages.)') : noticeOfMissing(element, style);
  if (notice) out.push({ kind: 'notice', line: notice });
  const role = roleOf(element);
  const catcher = shells.get(element);
  if (isFrame(element)) {
    if (isLargerThanPixel(element))
      out.push({ kind: 'frame', line: labelFor(roleAndNameOf(element)), slot: slotOfFrame(element) });
  } else if (catcher) {
    const inner = noticesIn(gatherChildren(element, style, [], true)).find(({ line }) => line.startsWith('(Only'));
    out.push(...(inner ? [inner] : []), control(catcher, roleAndNameOf(catcher), [], element));
  } else if (
    element.localName === 'textarea' &&
    (shellOf(element) ||
      (element.getAttribute('aria-hidden') === 'true' && [...shells.keys()].some((shell) => shell.contains(element))))
  ) {
    // Its shell stands for it.
  } else if (isControl(element, role) || MEDIA.test(element.localName)) {
    out.push(control(element, roleAndNameOf(element, role), gatherChildren(element, style, [], true)));
  } else if (isScroller(element, style) && (element.scrollHeight > element.clientHeight + 1 || !keepsSpaces(style))) {
    const items = gatherStructure(element, role, style, [], inControl);
    out.push({ kind: 'group', line: labelWithRef(element), items, isControl: true });
  } else {
    const invitation = inControl
      ? undefined
      : role === 'row' && isOperableRow(element)
        ? 'row'
        : clickability(element, style);
    const mayBeRow = !inControl && !invitation && /^(tr|li|div|article)$/.test(element.localName);
    const states = [...(mayBeRow && isItem(element) ? rowStates(element) : []), ...sortStates(element)];
    if (invitation) gatherClickable(element, invitation, gatherStructure(element, role, style, [], false), out);
    else if (states.length > 0) out.push(...withStates(gatherStructure(element, role, style, [], inControl), states));
    else gatherStructure(element, role, style, out, inControl);
  }
}

/** A row of a tree grid, or of a grid whose rows can be selected. */
function isOperableRow(row: Element): boolean {
  return (
    row.hasAttribute('aria-expanded') || row.hasAttribute('aria-level') || row.matches('[aria-selected][tabindex]')
  );
}

/** Puts them after the words of the first line. A control that stands alone there has its states already. */
function withStates(items: Item[], states: string[]): Item[] {
  const index = items.findIndex((item) => !isBlank(item));
  const first = items[index];
  if (typeof first === 'object' && first.kind === 'row' && first.cells.length > 0)
    return items.with(index, { ...first, cells: first.cells.with(0, withStates(first.cells[0] ?? [], states)) });
  if (typeof first === 'object' && first.kind === 'entry')
    return items.with(index, { ...first, items: withStates(first.items, states) });
  if (
    !plainText(items).trim() &&
    items.some((item) => isControlItem(item) && states.every((state) => item.line.includes(` ${state}`)))
  )
    return items;
  const end = items.indexOf(BREAK, Math.max(index, 0));
  return items.toSpliced(end < 0 ? items.length : end, 0, ` (${states.join(', ')}) `);
}

function gatherClickable(element: Element, invitation: 'looks' | 'listens' | 'row', items: Item[], out: Item[]): void {
  const [row, more] = items.filter((item) => !isBlank(item));
  const isHandledWithin = invitation === 'listens' && holdsControl(items);
  if (typeof row === 'object' && row.kind === 'row' && !more && row.cells.length > 0 && !isHandledWithin) {
    out.push({ ...row, cells: row.cells.with(0, [rowHandle(element), ...(row.cells[0] ?? [])]) });
    return;
  }
  const rest = flattened(items);
  const [inner, second] = rest.filter((item) => isControlItem(item) || holdsControl([item]));
  // An arrow or an icon beside the control makes no second one.
  const words = plainText(rest.filter((item) => item !== inner));
  const isOrnament =
    inner &&
    isControlItem(inner) &&
    (!/[\p{L}\p{N}]/u.test(words) || /^(menuitem|option|tab |treeitem)/.test(inner.line));
  const wrapsOneControl = isOrnament && !second;
  // A handler on something large is nearly always there for the sake of what is inside it.
  const delegates = invitation === 'listens' && (holdsControl(items) || plainText(items).trim().length > 500);
  if (wrapsOneControl || delegates || !isVisible(element)) for (const item of items) out.push(item);
  else out.push(control(element, roleAndNameOf(element), items));
}

function gatherStructure(
  element: Element,
  role: string | undefined,
  style: StyleSnapshot,
  out: Item[],
  inControl: boolean,
): Item[] {
  const content = () => gatherChildren(element, style, [], inControl);
  if (element instanceof HTMLLabelElement && element.control) {
    gatherLabel(element, element.control, content(), out);
  } else if (role === 'heading') {
    const level = Number(element.getAttribute('aria-level')) || Number(element.localName[1]) || 2;
    out.push({ kind: 'heading', level, items: content() });
  } else if (role === 'listitem') {
    out.push({ kind: 'entry', marker: markerOf(element, style), items: content() });
  } else if (role === 'row') {
    const row = spannedRow(element);
    // The other parts of a row with pinned columns are written with the first.
    const cells = !row
      ? gatherCells(element, style, inControl)
      : row.elements[0] === element
        ? gatherSlots(row, inControl)
        : [];
    out.push({ kind: 'row', cells });
  } else if (role === 'img' || role === 'progressbar' || role === 'meter' || element.localName === 'svg') {
    const name = authorName(element);
    const line = [labelFor({ role: role ?? 'img', name }), ...valueStates(element)].join(' ');
    if (name || (role && role !== 'img')) out.push({ kind: 'leaf', line, name, isControl: false, flows: true });
    for (const item of withoutName(content(), name)) out.push(item);
  } else if (role && (isContainerRole(role) || isNamedContainerRole(role))) {
    gatherContainer(element, role, content(), out);
  } else if (element.localName === 'math') {
    out.push(` ${formulaOf(element)} `);
  } else {
    const marks = inControl ? undefined : marksAround(element, style.computed);
    if (marks) out.push(marks[0]);
    gatherChildren(element, style, out, inControl);
    if (marks?.[1]) out.push(marks[1]);
  }
  return out;
}

function gatherContainer(element: Element, role: string, items: Item[], out: Item[]): void {
  const name = authorName(element);
  if (items.every(isBlank)) return;
  if (!name && !isContainerRole(role)) {
    for (const item of items) out.push(item);
    return;
  }
  // A legend, caption or title that names its container is said once, on the container's line.
  const first = items.findIndex((item) => !isBlank(item));
  const end = typeof items[first] === 'string' ? items.indexOf(BREAK, first) : first + 1;
  const title = items.slice(first, end < 0 ? undefined : end);
  const repeatsName =
    name !== '' && !holdsControl(title) && normalizeForComparison(plainText(title)) === normalizeForComparison(name);
  const rest = repeatsName ? items.slice(first + title.length) : items;
  out.push({ kind: 'group', line: labelFor({ role, name }), items: rest, isControl: false });
}

function gatherLabel(label: HTMLLabelElement, field: HTMLElement, items: Item[], out: Item[]): void {
  const style = getComputedStyle(field);
  const hasOwnLine = style.visibility === 'visible' && field.getClientRects().length > 0 && !hidesSubtree(field, style);
  const identity = roleAndNameOf(field);
  if (!hasOwnLine && visibleLabelOf(field) === label) out.push(control(field, identity, []));
  for (const item of withoutName(items, identity.name)) out.push(item);
}

function gatherCells(row: Element, style: StyleSnapshot, inControl: boolean): Item[][] {
  const cells: Item[][] = [];
  for (const child of drawnChildren(row, style)) {
    const cell: Item[] = [];
    if (isElement(child)) gatherItems(child, cell, inControl, style);
    else if (isText(child) && child.data.trim()) cell.push(child.data);
    const isEmptyCell =
      cell.length === 0 && isElement(child) && child.matches(CELLS) && child.getClientRects().length > 0;
    if (cell.length > 0 || isEmptyCell) cells.push(cell);
  }
  return cells;
}

/** Undefined where the cells simply stand in order, or the row holds more than cells. */
function spannedRow(element: Element): Row | undefined {
  const table = element.closest(TABLES);
  if (table && !tables.has(table)) tables.set(table, rowsByElement(table));
  const row = table ? tables.get(table)?.get(element) : undefined;
  const addsNothing = (child: Element) =>
    !child.textContent.trim() && !child.matches('a,button,input,:has(a,button,input)');
  const holdsOnlyCells = (part: Element) =>
    [...part.children].every((child) => child.matches(`${CELLS},:has(${CELLS})`) || addsNothing(child));
  return row?.elements.every(holdsOnlyCells) ? row : undefined;
}

/** A cell from above says its words again, and one from the left leaves a gap. */
function gatherSlots({ slots }: Row, inControl: boolean): Item[][] {
  return slots.slice(0, slots.findLastIndex((slot) => slot && slot.from !== 'left') + 1).map((slot) => {
    const cell: Item[] = [];
    if (slot?.from === 'above')
      cell.push(clip(collapse(seenTextOf(slot.cell, MAX_REPEATED_CHARS * 2)), MAX_REPEATED_CHARS));
    else if (slot && !slot.from) gatherItems(slot.cell, cell, inControl);
    return cell;
  });
}

function markerOf(item: Element, style: StyleSnapshot): string {
  if (style.display !== 'list-item' || style.listStyleType === 'none') return '';
  return `${ordinalOf(item, style.listStyleType) ?? '-'} `;
}
