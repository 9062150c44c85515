/** Which rule answers a request. */

import { parseUrl } from '../../common/address.ts';
import { isWithinDomain } from '../../common/cookie.ts';
import { type MockRule, matchesRequest } from '../../protocol/page/overrides.ts';
import { documentId } from '../observe/lifecycle.ts';
import { reportEvent } from '../observe/outbox.ts';
import { overrides } from './current.ts';

export type MockAnswer = Pick<MockRule, 'status' | 'statusText' | 'headers' | 'body' | 'fails' | 'delayMs'> & {
  url: string;
};

const OFFLINE = { status: 0, statusText: '', headers: {}, body: '', fails: true, delayMs: 0 };
const BODILESS = [204, 205, 304];

/** By rule. The daemon may not have heard of them yet. */
const answeredHere = new Map<number, string[]>();
let answers = 0;

function isUsedUp({ id, times, answered }: MockRule): boolean {
  return times !== undefined && new Set([...answered, ...(answeredHere.get(id) ?? [])]).size >= times;
}

function appliesHere({ onlyOn = origin, notOn }: MockRule): boolean {
  return onlyOn === origin && !notOn.some((site) => isWithinDomain(parseUrl(origin)?.hostname ?? '', site));
}

/** Undefined if the request is to be sent. Asking counts as a use of the rule. */
export function takeMockAnswer(method: string, address: string): MockAnswer | undefined {
  const { mocks, isOffline } = overrides;
  const url = mocks.length > 0 || isOffline ? parseUrl(address, document.baseURI) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = '';
  const rule = mocks.find((each) => matchesRequest(each, method, url) && appliesHere(each) && !isUsedUp(each));
  if (!rule) return isOffline ? { ...OFFLINE, url: url.href } : undefined;
  const request = `${documentId}.${++answers}`;
  if (rule.times !== undefined) answeredHere.set(rule.id, [...(answeredHere.get(rule.id) ?? []), request]);
  reportEvent({ type: 'mock-used', rule: rule.id, request });
  return { ...rule, url: url.href, body: method === 'HEAD' || hasNoBody(rule.status) ? '' : rule.body };
}

export function hasNoBody(status: number): boolean {
  return BODILESS.includes(status);
}
