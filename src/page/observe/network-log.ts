/** Entries of the network log, with credentials masked before they leave the page. */
import { parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { holdsCredential, MASK, maskBody, maskHeaders, maskUrls } from '../../common/redact.ts';
import { clip, plural, quote } from '../../common/text.ts';
import type { RequestEntry } from '../../protocol/page/messages.ts';
import { maskPasswords, passwordFieldNames } from '../dom/passwords.ts';
import { afterHandlers, now, onWindow } from '../natives.ts';
import { documentId } from './lifecycle.ts';
import { reportEvent } from './outbox.ts';

export const MAX_BODY_CHARS = 20_000;
/** Requests of these kinds are seen by their wrappers, once this script is there. */
const WRAPPED_KINDS = /^(fetch|xmlhttprequest|beacon)$/;

type Details = Partial<RequestEntry>;

const installedAt = now();
/** Resource timing lists a beacon a second time, as `other`. */
const beacons = new BoundedMap<string, true>(100);
let made = 0;

export class LoggedRequest {
  readonly url: string;
  private readonly key = `${documentId}.${++made}`;

  constructor(
    kind: string,
    method: string,
    address: string,
    details: Details = {},
    private readonly started = now(),
  ) {
    this.url = parseUrl(address, document.baseURI)?.href ?? address;
    if (kind === 'beacon') beacons.set(this.url, true);
    const url = clip(maskUrls(maskPasswords(this.url)), this.url.startsWith('data:') ? 100 : 2000);
    this.update({ kind, method, url, startedAt: Math.round(performance.timeOrigin + started), ...details });
  }

  update(details: Details): void {
    reportEvent({ type: 'request', key: this.key, details });
  }

  /** Reads a copy of a body that cannot be read at once. */
  noteBody(body: unknown): void {
    const blob =
      body instanceof Blob
        ? body
        : body instanceof ArrayBuffer || ArrayBuffer.isView(body)
          ? new Blob([body as BlobPart])
          : undefined;
    if (blob) void describeBytes(blob).then((requestBody) => this.update({ requestBody }));
    else this.update({ requestBody: shownBody(body) });
  }

  finish(details: Details): void {
    this.update({ duration: Math.round(now() - this.started), ...details });
  }
}

export function shownHeaders(headers: Iterable<[string, string]>): Record<string, string> {
  return maskHeaders([...headers], maskPasswords);
}

/** Only bodies that can be read without using them up. */
export function shownBody(body: unknown): string | undefined {
  if (body === undefined || body === null) return undefined;
  if (body instanceof FormData) return clip(maskPasswords(partsOf(body)), MAX_BODY_CHARS);
  if (typeof body !== 'string' && !(body instanceof URLSearchParams)) return '(not text)';
  const start = String(body).slice(0, MAX_BODY_CHARS * 2);
  return clip(maskPasswords(maskBody(start, passwordFieldNames())), MAX_BODY_CHARS);
}

export async function describeBytes(blob: Blob): Promise<string> {
  const start = await blob
    .slice(0, MAX_BODY_CHARS * 2)
    .text()
    .catch(() => '\0');
  const isText = !/[\0\ufffd]/.test(start.slice(0, -4) || start);
  return (isText && shownBody(start)) || `(${plural(blob.size, 'byte')}${blob.type && ` of ${blob.type}`})`;
}

/** Reads no more of a request's body than is shown. */
export async function startOfBody(copy: Request): Promise<Blob> {
  const reader = copy.body?.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; reader && size < MAX_BODY_CHARS * 2; ) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.length;
  }
  void reader?.cancel();
  return new Blob(parts);
}

/** A line for each part of a multipart body. */
function partsOf(body: FormData): string {
  const passwords = passwordFieldNames();
  const shown = (name: string, value: FormDataEntryValue) => {
    if (typeof value !== 'string')
      return `(file ${quote(value.name)}, ${value.type || 'no type'}, ${plural(value.size, 'byte')})`;
    return passwords.includes(name) || holdsCredential(name, value)
      ? MASK
      : maskBody(value.slice(0, MAX_BODY_CHARS * 2), passwords);
  };
  return [...body].map(([name, value]) => `${name}: ${shown(name, value)}`).join('\n');
}

/** The browser chooses the type of such a body itself. */
export function withImpliedType(headers: Record<string, string>, body: unknown): Record<string, string> {
  const type =
    body instanceof FormData
      ? 'multipart/form-data'
      : body instanceof URLSearchParams && 'application/x-www-form-urlencoded';
  return type ? { 'content-type': type, ...headers } : headers;
}

/** The event comes as the browser gathers the fields, so nothing is gathered twice. */
export function logFormBodies(): void {
  onWindow<FormDataEvent>(['formdata'], (event) => {
    const form = event.target as HTMLFormElement;
    if (!form.matches('[method=post i],:has([formmethod=post i])')) return;
    afterHandlers(event, () => {
      const actions = [
        form.getAttribute('action'),
        ...[...form.querySelectorAll('[formaction]')].slice(0, 20).map((button) => button.getAttribute('formaction')),
      ];
      const urls = actions.map((action) => maskUrls(parseUrl(action || document.URL, document.baseURI)?.href ?? ''));
      const fields = [...event.formData].map(([name, value]) => [name, typeof value === 'string' ? value : value.name]);
      const body =
        shownBody(form.matches('[enctype^=multipart i]') ? event.formData : new URLSearchParams(fields)) ?? '';
      reportEvent({ type: 'form-body', urls, body, at: Date.now() });
    });
  });
}

const lastResources = new BoundedMap<string, LoggedRequest>(100);
const resources = new PerformanceObserver((list) => logResources(list.getEntries()));

function logResources(entries: PerformanceEntry[]): void {
  for (const { name, initiatorType, startTime, duration, responseStatus } of entries as PerformanceResourceTiming[]) {
    if ((WRAPPED_KINDS.test(initiatorType) || beacons.has(name)) && startTime >= installedAt) continue;
    const kind = initiatorType === 'xmlhttprequest' ? 'xhr' : initiatorType || 'other';
    const details = { duration: Math.round(duration), ...(responseStatus && { status: responseStatus }) };
    lastResources.set(
      name,
      new LoggedRequest(kind, WRAPPED_KINDS.test(initiatorType) ? '' : 'GET', name, details, startTime),
    );
  }
}

/** Call before answering the daemon: observers are told late. */
export function flushResources(): void {
  logResources(resources.takeRecords());
}

export function logDocumentAndResources(): void {
  // A frame's load is among its parent's resources.
  if (window === top && /^https?:$/.test(location.protocol)) {
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    new LoggedRequest(
      'document',
      '',
      location.href,
      load?.responseEnd ? { duration: Math.round(load.responseEnd) } : {},
      0,
    );
  }
  logResources(performance.getEntriesByType('resource'));
  resources.observe({ type: 'resource' });
  onWindow(['error'], ({ target }) => {
    const url =
      target instanceof Element &&
      (Reflect.get(target, 'currentSrc') || Reflect.get(target, 'src') || Reflect.get(target, 'href'));
    if (typeof url !== 'string' || !url) return;
    flushResources();
    const error = 'failed to load';
    if (lastResources.has(url)) lastResources.get(url)?.update({ error });
    else new LoggedRequest((target as Element).localName, 'GET', url, { error });
  });
}
