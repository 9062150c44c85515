/** What an action does to the document that two outlines cannot show: what came and went, moved, or was restyled. */

import { BoundedMap } from '../../common/bounded-map.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import { SETTLE_MS } from '../../common/times.ts';
import type { Trace } from '../../protocol/page/watch.ts';
import { authorName } from '../dom/names.ts';
import { seenTextOf } from '../dom/text.ts';
import { allRoots, closest, isElement } from '../dom/tree.ts';
import { forgetUnseen, isFadedOut } from '../dom/unseen.ts';
import { isVisible } from '../dom/visibility.ts';
import { now, onWindow } from '../natives.ts';
import { isInAction } from './activity.ts';
import { isAgentActing } from './driver-presence.ts';
import { noteUnfollowed } from './hand-offs.ts';
import { expectFrameLoad, followLoadedCode } from './rendering.ts';

const MAX_RESTYLINGS = 2;
const MAX_CANDIDATES = 30;
const MAX_SIGHTINGS = 100;
const MAX_TEXT_CHARS = 300;
const MAX_MOVES = 3;
const ALERTS = '[role=alert],[role=alertdialog],[role=status],[aria-live],output';
const PLACING = /\b(order|transform|translate|top|left|(grid|flex|justify|align)-\w+):/;

/** Changed elements whose text has not been seen yet, as while it fades in. */
const candidates = new Set<Element>();
/** Without its digits, so that a counter is one text. */
const sighted = new BoundedMap<string, { element: Element; text: string; isAlert: boolean }>(MAX_SIGHTINGS);
/** Where each removed text stood. */
const removed = new BoundedMap<string, Node>(MAX_SIGHTINGS);
const added = new BoundedMap<string, Node>(MAX_SIGHTINGS);
const restyled = new Map<Element, string>();
let isTouched = false;
let passwords = '';

const changes = new MutationObserver((records) => {
  // Observing costs the page time, and a look comes at least this often while an action is followed.
  if (!isAgentActing() && now() - lastLookAt > SETTLE_MS) return changes.disconnect();
  const isOwn = isInAction();
  for (const record of records.slice(-MAX_SIGHTINGS * 10)) take(record, isOwn);
  sight();
});
let lastLookAt = 0;

function take({ target, addedNodes, removedNodes, attributeName, oldValue }: MutationRecord, isOwn: boolean): void {
  const element = isElement(target) ? target : target.parentElement;
  const value = attributeName && element?.getAttribute(attributeName);
  if (attributeName && (value === oldValue || attributeName.startsWith('data-mcp-'))) return;
  isTouched ||= isOwn;
  for (const node of addedNodes) followLoadedCode(node);
  for (const each of addedNodes.length > 0
    ? [...addedNodes].map((node) => (isElement(node) ? node : element))
    : [element])
    if (each && removedNodes.length <= addedNodes.length * MAX_SIGHTINGS) candidates.add(each);
  if (!isOwn) return;
  for (const [nodes, places] of [
    [removedNodes, removed],
    [addedNodes, added],
  ] as const)
    for (const node of [...nodes].slice(0, MAX_CANDIDATES).filter(isElement)) places.set(shortTextOf(node), target);
  if (!attributeName) noteUnfollowed('the document changed in a way that its outline does not show');
  else if (element) noteAttribute(element, attributeName, value ?? '');
}

function noteAttribute(element: Element, name: string, value: string): void {
  if (name === 'src') expectFrameLoad(element);
  if (name === 'style' && PLACING.test(value)) noteUnfollowed('an element may have moved on the screen');
  if (restyled.size >= MAX_RESTYLINGS && !restyled.has(element)) return;
  // A framework may copy a password into an attribute.
  const shown = /^(class|style|src)$/.test(name) ? `${name}=${quote(clip(value, 60))}` : name;
  restyled.set(element, `${shown} on <${element.localName}>`);
}

function shortTextOf({ textContent }: Element): string {
  return textContent.length <= MAX_TEXT_CHARS * 4 ? collapse(textContent) : '';
}

/** Empty unless a person could read it now. */
function shownTextOf(element: Element): string {
  const isShown = element.isConnected && isVisible(element) && !isFadedOut(element);
  return isShown ? seenTextOf(element, MAX_TEXT_CHARS) : '';
}

function sight(): void {
  forgetUnseen();
  const waiting = [...candidates].slice(-MAX_SIGHTINGS).filter((each) => each.isConnected && shortTextOf(each));
  candidates.clear();
  for (const element of waiting.slice(-MAX_CANDIDATES)) {
    const text = shownTextOf(element);
    const isAlert = Boolean(text && (element.closest(ALERTS) || element.querySelector(ALERTS)));
    if (!text) candidates.add(element);
    for (const line of text.split('\n').filter(Boolean))
      sighted.set(line.replace(/\d/g, ''), { element, text: line, isAlert });
  }
}

export function noteSightings(): void {
  lastLookAt = now();
  sight();
}

const readPasswords = () =>
  String([...document.querySelectorAll<HTMLInputElement>('input[type=password]')].map(({ value }) => value));

export function beginMutationWatch(): void {
  changes.disconnect();
  for (const each of [candidates, sighted, removed, added, restyled]) each.clear();
  isTouched = false;
  passwords = readPasswords();
  const options = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
  for (const root of allRoots()) changes.observe(root, options);
}

export function trackFieldChanges(): void {
  onWindow(['input'], ({ target }) => {
    isTouched = true;
    if (isAgentActing() && isElement(target)) noteUnfollowed('a field took input that its outline does not show');
  });
}

/** Whether the action has done nothing to the document so far. */
export function isUntouched(): boolean {
  return !isTouched;
}

export function mutationTraces(): Trace[] {
  forgetUnseen();
  const passed = [...sighted.values()].filter(({ element, text }) => !shownTextOf(element).includes(text));
  const alerts = [...sighted.values()].filter((each) => each.element.closest('[role=alert]') && !passed.includes(each));
  const moves = [...added].filter(([text, to]) => {
    const from = text ? removed.get(text) : undefined;
    return from?.isConnected && to.isConnected && from !== to && isElement(to) && !from.textContent?.includes(text);
  });
  const isReordered = (each: Element) =>
    getComputedStyle(each).order !== '0' || /reverse/.test(getComputedStyle(each).flexDirection);
  const mayHaveMoved = [...restyled.keys()].some(
    (each) => each.isConnected && [each, ...each.children].slice(0, MAX_CANDIDATES).some(isReordered),
  );
  return [
    ...passed.map(({ text, isAlert }): Trace => ({ kind: isAlert ? 'passed alert' : 'passed', text })),
    ...alerts.map(({ text }): Trace => ({ kind: 'alert', text })),
    ...moves
      .slice(0, MAX_MOVES)
      .filter(([, to]) => isVisible(to as Element))
      .map(([text, to]): Trace => ({ kind: 'moved', text: `${clip(text, 80)}, now in ${placeName(to as Element)}` })),
    ...[...restyled.values()].map((text): Trace => ({ kind: 'restyled', text, isMinor: true })),
    ...[
      mayHaveMoved && 'an element may have moved on the screen',
      passwords !== readPasswords() && 'a password field changed',
    ].flatMap((text): Trace[] => (text ? [{ kind: 'unfollowed', text, isMinor: true }] : [])),
  ];
}

function placeName(place: Element): string {
  const heading = (each: Element) =>
    [each.firstElementChild, each.previousElementSibling].find((near) => near?.matches('h1,h2,h3,h4,h5,h6'));
  const nameOf = (each: Element) => authorName(each) || collapse(heading(each)?.textContent ?? '');
  const named = closest(place, (each) => each !== document.body && (nameOf(each) || each.id));
  return !named
    ? `another <${place.localName}>`
    : nameOf(named)
      ? quote(clip(nameOf(named), 60))
      : `#${clip(named.id, 40)}`;
}
