import { withoutFragment } from '../../common/address.ts';
import { BoundedLog } from '../../common/bounded-log.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { maskHeaders, maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { RequestEntry } from '../../protocol/page/messages.ts';

const MAX_REQUESTS = 1000;
/** Only the newest requests keep their headers and bodies. */
const MAX_DETAILED = 100;
const MAX_DETAIL_CHARS = 100_000;
const MAX_FORMS = 20;
const MAX_MESSAGES = 50;
const MAX_SINGLE = 200;
const SAME_START_MS = 2000;

type Summary = Pick<RequestEntry, 'kind' | 'method' | 'url' | 'startedAt' | 'status' | 'duration' | 'error' | 'mocked'>;
export type LoggedRequest = Summary & { id: string; site: string };

/** What the page says that a form held as it was sent. */
type FormBody = { urls: string[]; body: string; at: number; site: string };

type Source = 'page' | 'engine';

/**
 * One tab's requests, each reported in pieces as it starts, answers and ends. A fetch may be told of twice: by the
 * page, which knows its bodies, and by the engine, which knows why it failed. The two become one entry.
 */
export class NetworkLog {
  private readonly requests = new BoundedMap<string, LoggedRequest>(MAX_REQUESTS);
  private readonly details = new BoundedMap<string, Partial<RequestEntry>>(MAX_DETAILED);
  /** The entry's key for each second report, and the first reports that may yet get one. */
  private readonly joined = new BoundedMap<string, string>(MAX_REQUESTS);
  private readonly single = new BoundedMap<string, Source>(MAX_SINGLE);
  private readonly failedInEngine = new WeakSet<LoggedRequest>();
  private readonly forms = new BoundedLog<FormBody>(MAX_FORMS);
  private made = 0;

  /** Nothing is kept of a request from a private time. */
  constructor(private readonly isPrivateAt: (time: number) => boolean) {}

  get entries(): LoggedRequest[] {
    return [...this.requests.values()].sort((a, b) => a.startedAt - b.startedAt);
  }

  get dropped(): number {
    return this.made - this.requests.size;
  }

  get count(): number {
    return this.made;
  }

  since(count: number): LoggedRequest[] {
    return count < this.made ? [...this.requests.values()].slice(count - this.made) : [];
  }

  detailsOf(id: string): Partial<RequestEntry> | undefined {
    return this.details.get(id);
  }

  noteForm({ urls, body, at, site }: FormBody): void {
    if (this.isPrivateAt(Number(at))) return;
    const addresses = [urls]
      .flat()
      .slice(0, MAX_FORMS)
      .map((url) => withoutFragment(clip(String(url), 2000)));
    this.forms.add({ urls: addresses, body: clip(String(body), MAX_DETAIL_CHARS), at: Number(at), site });
  }

  /** The form whose submission this request is. */
  formOf({ kind, method, url, startedAt }: LoggedRequest): FormBody | undefined {
    if (method !== 'POST' || !/^(document|iframe)$/.test(kind)) return undefined;
    const isIts = ({ urls, at }: FormBody) =>
      urls.includes(withoutFragment(url)) && at <= startedAt + 50 && startedAt - at < SAME_START_MS;
    return this.forms.entries.findLast(isIts);
  }

  updateFromEngine(key: string, piece: Partial<RequestEntry>, site: string): void {
    const { url, requestHeaders, responseHeaders } = piece;
    const masked = {
      ...piece,
      ...(url && { url: maskUrls(url) }),
      ...(requestHeaders && { requestHeaders: maskHeaders(Object.entries(requestHeaders)) }),
      ...(responseHeaders && { responseHeaders: maskHeaders(Object.entries(responseHeaders)) }),
    };
    this.update(key, masked, site, 'engine');
  }

  update(key: string, piece: Partial<RequestEntry>, site: string, source: Source = 'page'): void {
    const { kind, method, url, startedAt, status, duration, error, mocked, ...details } = piece;
    if (url !== undefined && !this.requests.has(key) && !this.joined.has(key)) {
      if (this.isPrivateAt(Number(startedAt) || 0)) return;
      const start = { kind: clip(String(kind), 20), method: clip(String(method), 20), url: clip(String(url), 2000) };
      this.begin(key, { ...start, startedAt: Number(startedAt) || 0, site, ...(mocked && { mocked: true }) }, source);
    }
    const request = this.requests.get(this.joined.get(key) ?? key);
    if (!request) return;
    // The page follows a fetch through its redirects, and the engine starts anew at each.
    const isFirst = source === 'page';
    if (status !== undefined && (isFirst || request.status === undefined)) request.status = Number(status);
    if (duration !== undefined && (isFirst || request.duration === undefined)) request.duration = Number(duration);
    if (error !== undefined) this.noteError(request, clip(String(error), 300), source);
    if (Object.keys(details).length === 0 || this.isPrivateAt(request.startedAt)) return;
    const known = this.details.get(request.id);
    const merged = isFirst ? { ...known, ...details } : { ...details, ...known };
    if (details.messages) {
      const open = [details.messages].flat().filter((message) => !this.isPrivateAt(Number(message?.at)));
      merged.messages = [...(known?.messages ?? []), ...open].slice(-MAX_MESSAGES);
    }
    if (JSON.stringify(merged).length <= MAX_DETAIL_CHARS) this.details.set(request.id, merged);
  }

  private begin(key: string, start: Omit<LoggedRequest, 'id'>, source: Source): void {
    // The engine never hears of a mocked one.
    const isScripted = /^(fetch|xhr|beacon|other)$/.test(start.kind) && !start.mocked;
    for (const [otherKey, otherSource] of isScripted ? this.single : []) {
      const other = otherSource !== source && this.requests.get(otherKey);
      if (!other || other.method !== start.method || withoutFragment(other.url) !== withoutFragment(start.url))
        continue;
      if (Math.abs(other.startedAt - start.startedAt) > SAME_START_MS) continue;
      if (source === 'page') Object.assign(other, start);
      this.single.delete(otherKey);
      this.joined.set(key, otherKey);
      return;
    }
    this.requests.set(key, { id: `r${++this.made}`, ...start });
    if (isScripted) this.single.set(key, source);
  }

  /** The engine knows the real error, except that only the page knows why it gave up. */
  private noteError(request: LoggedRequest, error: string, source: Source): void {
    const isCancellation = /cancelled/i.test(error);
    if (source === 'engine' && !isCancellation) this.failedInEngine.add(request);
    const isBetter = source === 'engine' ? !isCancellation : !this.failedInEngine.has(request);
    if (isBetter || request.error === undefined) request.error = error;
  }
}
