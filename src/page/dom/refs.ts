/** This document's share of the refs. The daemon hands out the numbers, so that none is ever used twice. */

import { ToolError } from '../../common/errors.ts';
import type { PageReply, PageRequest } from '../../protocol/page/messages.ts';
import { labelFor, type RoleAndName, roleAndNameOf } from './names.ts';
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
  }
  batch = { request: request.id, first: request.nextRef, next: request.nextRef };
  mentions = new Map();
  return wereLost;
}

export function endRefs(): Pick<PageReply, 'nextRef' | 'mentions'> {
  forgetRows();
  const identities = [...mentions].map(([ref, { element, label }]): PageReply['mentions'][number] => [
    ref,
    label,
    rowTextOf(element, mentions.size > MANY_MENTIONS) ?? '',
  ]);
  mentions = new Map();
  forgetRows();
  return { nextRef: batch.next, mentions: identities };
}

/** For a request whose answer shows none of its refs. */
export function forgetMentions(): void {
  mentions = new Map();
}

export function refOf(element: Element): number {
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

export function liveElement(ref: number): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}

export function elementOf(ref: number): Element {
  const element = liveElement(ref);
  if (!element) throw new ToolError('stale_ref', `e${ref} is no longer in the page. Read the outline again.`);
  return element;
}
