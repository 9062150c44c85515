/** This document's share of the refs. The daemon hands out the numbers, so that none is ever used twice. */

import { ToolError } from '../../common/errors.ts';
import type { PageReply, PageRequest } from '../../protocol/page/messages.ts';
import { labelFor, type RoleAndName, roleAndNameOf } from './names.ts';
import { forgetDeparted, noteLikeness, successors } from './redraws.ts';
import { forgetRows, rowTextOf } from './rows.ts';

const MANY_MENTIONS = 100;
const SWEEP_EVERY = 20_000;

const refs = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let batch = { request: 0, first: 0, next: 0 };
let mentions = new Map<number, { element: Element; label: string }>();
let sinceSweep = 0;

/** Says whether the last request's refs were lost. */
export function beginRefs(request: PageRequest): boolean {
  const wereLost = request.lost.includes(batch.request);
  if (wereLost) {
    for (let ref = batch.first; ref < batch.next; ref++) {
      const element = elements.get(ref)?.deref();
      if (element) refs.delete(element);
      elements.delete(ref);
    }
    forgetDeparted(isLive);
  }
  batch = { request: request.id, first: request.nextRef, next: request.nextRef };
  mentions = new Map();
  return wereLost;
}

export function endRefs(): Pick<PageReply, 'nextRef' | 'mentions'> {
  const identities = takeMentions().map(([ref, label, row]): PageReply['mentions'][number] => [ref, label, row()]);
  forgetRows();
  return { nextRef: batch.next, mentions: identities };
}

function takeMentions(): [ref: number, label: string, row: () => string][] {
  const taken = [...mentions];
  mentions = new Map();
  forgetRows();
  return taken.map(([ref, { element, label }]) => {
    let text: string | undefined;
    const row = () => {
      text ??= rowTextOf(element, taken.length > MANY_MENTIONS) ?? '';
      return text;
    };
    noteLikeness(ref, element, label, row);
    return [ref, label, row];
  });
}

/** Passes the refs of elements that have left on to those that were drawn in their place. */
function followRedraw(): void {
  for (const [ref, element] of successors(isLive, (each) => refs.has(each))) {
    const old = elements.get(ref)?.deref();
    if (old) refs.delete(old);
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
  }
}

/** Call before an outline of the whole page. */
export function settleRedraw(): void {
  followRedraw();
  forgetDeparted(isLive);
}

/** For a request whose answer shows none of its refs. */
export function forgetMentions(): void {
  takeMentions();
}

export function refOf(element: Element): number {
  if (!refs.has(element)) followRedraw();
  const known = refs.get(element);
  if (known !== undefined) return known;
  if (++sinceSweep > SWEEP_EVERY) sweep();
  refs.set(element, batch.next);
  elements.set(batch.next, new WeakRef(element));
  return batch.next++;
}

function sweep(): void {
  sinceSweep = 0;
  for (const [ref, element] of elements) if (!element.deref()) elements.delete(ref);
}

/** The element's ref and label, for an answer that the agent may get to see. */
export function refAndLabel(
  element: Element,
  identity: RoleAndName = roleAndNameOf(element),
): { ref: number; label: string } {
  const known = { ref: refOf(element), label: labelFor(identity) };
  mentions.set(known.ref, { element, label: known.label });
  return known;
}

/** `role "name" [e12]` */
export function labelWithRef(element: Element, identity?: RoleAndName): string {
  const { ref, label } = refAndLabel(element, identity);
  return `${label} [e${ref}]`;
}

function isLive(ref: number): boolean {
  const element = elements.get(ref)?.deref();
  return Boolean(element?.isConnected) && element?.ownerDocument === document;
}

export function liveElement(ref: number): Element | undefined {
  if (!isLive(ref)) followRedraw();
  return isLive(ref) ? elements.get(ref)?.deref() : undefined;
}

export function elementOf(ref: number): Element {
  const element = liveElement(ref);
  if (!element) throw new ToolError('stale_ref', `e${ref} is no longer in the page. Read the outline again.`);
  return element;
}
