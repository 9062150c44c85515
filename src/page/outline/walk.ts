/** Walks the drawn tree and decides what each element adds to the outline. */

import { collapse } from '../../common/text.ts';
import { clickability, isScroller } from '../dom/clickable.ts';
import { frameKeyOf, isLargerThanPixel } from '../dom/frames.ts';
import { authorName, labelFor, type RoleAndName, roleAndNameOf } from '../dom/names.ts';
import { labelWithRef } from '../dom/refs.ts';
import { isContainerRole, isControl, isEditingHost, isNamedContainerRole, roleOf } from '../dom/roles.ts';
import { quotedState, statesOf, valueStates } from '../dom/states.ts';
import type { Style } from '../dom/style.ts';
import { gapAround, keepsSpaces } from '../dom/text.ts';
import { isElement, isFrame, isText } from '../dom/tree.ts';
import { drawnChildren, hidesSubtree, isVisible, visibleLabelOf } from '../dom/visibility.ts';
import { viaCache } from './cache.ts';
import {
  BREAK,
  holdsControl,
  type Item,
  isBlank,
  isControlItem,
  KEPT_SPACE,
  normalizeForComparison,
  numbered,
  plainText,
  withoutName,
} from './items.ts';

const MAX_INLINE_TEXT_CHARS = 200;
const MEDIA = /^(canvas|video|audio|embed|object)$/;
const MARKED_TEXT = /^(sup|del|s|strike)$/;
const FLOWING_ROLES = /^(link|button|clickable)$/;

/** `inControl`: a handler here is part of the control around it, and no control of its own. */
export function gatherItems(element: Element, out: Item[], inControl = false): void {
  viaCache(element, out, inControl, (style) => gatherUncached(element, style, out, inControl));
}

/** Says whether the element is a block. */
function gatherUncached(element: Element, style: Style, out: Item[], inControl: boolean): boolean {
  if (hidesSubtree(element, style)) return false;
  const gap = gapAround(element, style.display);
  const separator = gap === '\n' ? BREAK : ' ';
  if (gap) out.push(separator);
  if (style.visibility === 'visible') gatherShown(element, style, out, inControl);
  else gatherChildren(element, style, out, inControl);
  if (gap) out.push(separator);
  return gap === '\n';
}

function gatherChildren(element: Element, style: Style, out: Item[], inControl: boolean): Item[] {
  for (const child of drawnChildren(element, style)) {
    if (isElement(child)) gatherItems(child, out, inControl);
    else if (isText(child) && style.visibility === 'visible') gatherText(child.data, style, out);
  }
  return out;
}

function gatherText(text: string, style: Style, out: Item[]): void {
  if (!/\n| {2}|^ /.test(text) || !keepsSpaces(style)) {
    out.push(text);
    return;
  }
  for (const [index, line] of numbered(text.split('\n'))) {
    if (index > 0) out.push(BREAK);
    out.push(line.replaceAll('\t', '    ').replaceAll(' ', KEPT_SPACE));
  }
}

function gatherShown(element: Element, style: Style, out: Item[], inControl: boolean): void {
  const role = roleOf(element);
  if (isFrame(element)) {
    if (isLargerThanPixel(element))
      out.push({ kind: 'frame', line: labelFor(roleAndNameOf(element)), key: frameKeyOf(element) });
  } else if (isControl(element, role) || MEDIA.test(element.localName)) {
    out.push(control(element, roleAndNameOf(element, role), gatherChildren(element, style, [], true)));
  } else if (isScroller(element, style) && (element.scrollHeight > element.clientHeight + 1 || !keepsSpaces(style))) {
    const items = gatherStructure(element, role, style, [], inControl);
    out.push({ kind: 'group', line: labelWithRef(element), items, isControl: true });
  } else {
    const invitation = inControl ? undefined : clickability(element, style);
    if (invitation) gatherClickable(element, invitation, gatherStructure(element, role, style, [], false), out);
    else gatherStructure(element, role, style, out, inControl);
  }
}

function gatherClickable(element: Element, invitation: 'looks' | 'listens', items: Item[], out: Item[]): void {
  const content = items.filter((item) => !isBlank(item));
  const wrapsOneControl = content.length === 1 && content.every(isControlItem);
  // A handler on something large is nearly always there for the sake of what is inside it.
  const delegates = invitation === 'listens' && (holdsControl(items) || plainText(items).trim().length > 500);
  if (wrapsOneControl || delegates || !isVisible(element)) for (const item of items) out.push(item);
  else out.push(control(element, roleAndNameOf(element), items));
}

function control(element: Element, identity: RoleAndName, content: Item[]): Item {
  const isEditor = isEditingHost(element);
  const beyondName = isEditor ? content : withoutName(content, identity.name);
  const items = beyondName.filter((item, index) => item !== BREAK || beyondName[index - 1] !== BREAK);
  const states = [...statesOf(element), ...unnamedText(element, identity.name)];
  const text = collapse(plainText(items).replaceAll(KEPT_SPACE, ' '));
  const isShortText =
    text.length <= MAX_INLINE_TEXT_CHARS && items.every((item) => isBlank(item) || typeof item === 'string');
  if (isShortText) states.push(...quotedState(isEditor || identity.role === 'combobox' ? 'value' : 'text', text));
  const line = [labelWithRef(element, identity), ...states].join(' ');
  if (!isShortText) return { kind: 'group', line, items, isControl: true };
  const flows = states.length === 0 && FLOWING_ROLES.test(identity.role);
  return { kind: 'leaf', line, name: identity.name, isControl: true, flows };
}

/** Text that a native control draws itself, where its name says something else. */
function unnamedText(element: Element, name: string): string[] {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return [];
  const isButton = /^(submit|button|reset)$/.test(element.type);
  const text = isButton ? element.value : element.value ? '' : element.placeholder;
  return normalizeForComparison(name).includes(normalizeForComparison(text))
    ? []
    : quotedState(isButton ? 'text' : 'placeholder', text);
}

function gatherStructure(
  element: Element,
  role: string | undefined,
  style: Style,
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
    out.push({ kind: 'row', cells: gatherCells(element, style, inControl) });
  } else if (role === 'img' || role === 'progressbar' || role === 'meter' || element.localName === 'svg') {
    const name = authorName(element);
    const line = [labelFor({ role: role ?? 'img', name }), ...valueStates(element)].join(' ');
    if (name || (role && role !== 'img')) out.push({ kind: 'leaf', line, name, isControl: false, flows: true });
    for (const item of withoutName(content(), name)) out.push(item);
  } else if (role && (isContainerRole(role) || isNamedContainerRole(role))) {
    gatherContainer(element, role, content(), out);
  } else if (MARKED_TEXT.test(element.localName) && !inControl) {
    gatherMarked(element, content(), out);
  } else {
    gatherChildren(element, style, out, inControl);
  }
  return out;
}

/** Without a mark, 10² would read as 102, and a price that is struck out as the price. */
function gatherMarked(element: Element, items: Item[], out: Item[]): void {
  const isPlain = items.every((item) => typeof item === 'string') && !items.every(isBlank);
  const [before, after] = !isPlain ? ['', ''] : element.localName === 'sup' ? ['^', ''] : ['~~', '~~'];
  for (const item of [before, ...items, after]) out.push(item);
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

function gatherCells(row: Element, style: Style, inControl: boolean): Item[][] {
  return drawnChildren(row, style).flatMap((child) => {
    const cell: Item[] = [];
    if (isElement(child)) gatherItems(child, cell, inControl);
    else if (isText(child) && child.data.trim()) cell.push(child.data);
    return cell.length > 0 ? [cell] : [];
  });
}

const ordinals = new WeakMap<Element, number>();

function markerOf(item: Element, style: Style): string {
  if (style.display !== 'list-item' || style.listStyleType === 'none') return '';
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || list.reversed) return '- ';
  const previous = item.previousElementSibling;
  const ordinal = Number(item.getAttribute('value')) || (previous ? (ordinals.get(previous) ?? 0) + 1 : list.start);
  ordinals.set(item, ordinal);
  return `${ordinal}. `;
}
