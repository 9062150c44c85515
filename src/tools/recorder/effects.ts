/** What a step was seen to do, so that a replay which does something else can fail at that step. */

import { createHash } from 'node:crypto';
import type { BrowserEvents } from '../../browser/core/events.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { isWebUrl, parseUrl, withoutFragment } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { MASK, maskUrls } from '../../common/redact.ts';
import { webOriginOf } from '../../common/site.ts';
import { clip } from '../../common/text.ts';
import type { Effects, Step } from '../../protocol/owner/recording.ts';
import type { PageEvent } from '../../protocol/page/messages.ts';
import { siteOf } from '../../store/logins/registrable-domain.ts';

const MAX_REQUESTS = 500;
const MAX_PER_STEP = 3;
const MAX_FIELDS = 50;
/** A request that starts later is the page's own doing, and may come at another time in a replay. */
const CAUSED_WITHIN_MS = 1000;
const STATISTICS = /\b(collect|track(ing)?|analytics|telemetry|metrics?|stats|logs?|events?|beacon|rum|ping)\b/i;
/** Ids, tokens and times differ from run to run. */
const MADE_BY_MACHINE = /\*\*\*|^(?=.*\d)[\w+/=.:-]{16,}$|^\d{10}(\d{3})?$|\d\.\d{5}|\d\d:\d\d:\d\d/;
const VOLATILE_NAME = /nonce|time|stamp|uuid|random|request.?id|version|^_/i;
const ANY_VALUE = 'any';

/** As a page has sent it. A form's fields are in the address where it has no body. */
export interface Sending {
  tab: Tab;
  at: number;
  method: string;
  url: string;
  body?: string | undefined;
}

/** Hears the forms and the scripts' requests that send data to a page's own site, in a take-over too. */
export class Sendings {
  private readonly heard = new BoundedMap<string, Sending>(MAX_REQUESTS);

  constructor(private readonly events: BrowserEvents) {
    events.on('page-event', this.hear);
  }

  stop(): void {
    this.events.off('page-event', this.hear);
  }

  between(tab: Tab | undefined, from: number, until = Number.POSITIVE_INFINITY): Sending[] {
    return [...this.heard.values()].filter((each) => each.tab === tab && each.at >= from && each.at < until);
  }

  private readonly hear = (tab: Tab, event: PageEvent, site: string): void => {
    const add = (key: string, method: string, url: string, at: unknown, body?: string) => {
      const isOwn =
        webOriginOf(url)?.origin === webOriginOf(site)?.origin || (key !== '' && siteOf(url) === siteOf(site));
      if (isOwn && !STATISTICS.test(parseUrl(url)?.pathname ?? ''))
        this.heard.set(key || `${at} ${url}`, { tab, method, url, at: Number(at), body });
    };
    if (event.type === 'form-body') add('', 'POST', String(event.urls[0]), event.at, String(event.body));
    if (event.type !== 'request') return;
    const { kind, method = '', url, startedAt, requestBody } = event.details;
    if (url && /^(fetch|xhr)$/.test(String(kind)) && !/^(GET|HEAD|)$/.test(method))
      add(String(event.key), String(method), String(url), startedAt);
    const known = this.heard.get(event.key);
    if (known && requestBody !== undefined) known.body = String(requestBody);
  };
}

/** What each earlier step typed, by its number. A field that sends such a text follows that step, should its text be edited. */
export type TypedTexts = Map<number, string>;

export function textOfStep({ arguments: { value, text } }: Pick<Step, 'arguments'>): unknown {
  return value ?? text;
}

export function effectsOf(
  sendings: Sending[],
  at: number,
  places: { from?: string | undefined; to?: string | undefined },
  typed: TypedTexts,
): Effects | undefined {
  const [from, to] = [parseUrl(places.from ?? ''), parseUrl(places.to ?? '')];
  const hasMoved = from && to && isWebUrl(to) && withoutFragment(to.href) !== withoutFragment(from.href);
  const query = hasMoved && to.search ? [{ method: 'GET', url: to.href }] : [];
  const caused = sendings.filter((each) => each.at < at + CAUSED_WITHIN_MS);
  const sent = [...caused, ...query].slice(0, MAX_PER_STEP).map((each) => ({
    method: each.method,
    path: pathOf(each.url),
    fields: Object.fromEntries(fieldsOf(each).map(([name, value]) => [name, standInFor(name, value, typed)])),
  }));
  const address = hasMoved ? (to.origin === from.origin ? '' : to.origin) + pathOf(to.href) : undefined;
  return address || sent.length > 0 ? { ...(address && { address }), ...(sent.length > 0 && { sent }) } : undefined;
}

/** Undefined if the replay has done the same so far. */
export function differenceFrom(
  { address, sent = [] }: Effects,
  sendings: Sending[],
  url: string,
  typed: TypedTexts,
): string | undefined {
  const all: Pick<Sending, 'method' | 'url' | 'body'>[] = [...sendings, { method: 'GET', url }];
  const here = (address?.startsWith('/') ? '' : (parseUrl(url)?.origin ?? '')) + pathOf(url);
  for (const { method, path, fields } of sent) {
    const differences = all
      .filter((each) => each.method === method && pathOf(each.url) === path)
      .map((each) => {
        const now = new Map(fieldsOf(each));
        const names = new Set([...Object.keys(fields), ...now.keys()]);
        return [...names].filter(
          (name) => !fits(Object.hasOwn(fields, name) ? fields[name] : undefined, now.get(name), typed),
        );
      });
    const [closest] = differences.sort((a, b) => a.length - b.length);
    if (!closest && (method !== 'GET' || here === address))
      return `It did not send ${method} ${path}, as it did when it was recorded.`;
    if (closest?.length)
      return `It sent ${method} ${path} with another ${clip(closest.join(', '), 200)} than when it was recorded.`;
  }
  return address && here !== address
    ? `It led to ${clip(here, 200)}, and to ${address} when it was recorded.`
    : undefined;
}

/** A part with a digit, such as an order's number, may differ. */
function pathOf(url: string): string {
  return clip((parseUrl(url)?.pathname ?? '').replace(/[^/]*\d[^/]*/g, '*'), 300);
}

function fieldsOf({ url, body = '' }: Pick<Sending, 'url' | 'body'>): [string, string][] {
  const leaves = (value: unknown, path: string): [string, string][] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, member]) => leaves(member, path ? `${path}.${key}` : key))
      : [[path || 'body', String(value)]];
  const inBody = (): [string, string][] => {
    try {
      return leaves(JSON.parse(body), '');
    } catch {
      if (/^[^\s=]+=\S*$/.test(body)) return [...new URLSearchParams(body)];
      const parts = [...body.matchAll(/^([^\s:]+): (.*)$/gm)].map(([, name = '', value = '']): [string, string] => [
        name,
        value,
      ]);
      return parts.length > 0 || !body ? parts : [['body', body]];
    }
  };
  const joined = new Map<string, string>();
  for (const [name, value] of [...(parseUrl(maskUrls(url))?.searchParams ?? []), ...inBody()])
    joined.set(clip(name, 100), joined.has(name) ? `${joined.get(name)}\n${value}` : value);
  return [...joined].slice(0, MAX_FIELDS);
}

function standInFor(name: string, value: string, typed: TypedTexts): string {
  const [step] = [...typed].findLast(([, text]) => text === value && value !== '') ?? [];
  if (step) return `step ${step}`;
  return value !== '' && (MADE_BY_MACHINE.test(value) || VOLATILE_NAME.test(name)) ? ANY_VALUE : digestOf(value);
}

function fits(standIn: string | undefined, value: string | undefined, typed: TypedTexts): boolean {
  if (standIn === undefined || value === undefined) return false;
  if (standIn === ANY_VALUE || value.includes(MASK)) return value !== '';
  // Steps that are added or removed by hand shift the numbers, so any typed text will do.
  return standIn.startsWith('step ') ? [...typed.values()].includes(value) : standIn === digestOf(value);
}

function digestOf(value: string): string {
  return value && createHash('sha256').update(value).digest('hex').slice(0, 12);
}
