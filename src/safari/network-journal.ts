import { BoundedMap } from '../common/bounded-map.ts';
import type { RequestEntry } from '../common/page-messages.ts';
import { clip } from '../common/text.ts';

const MAX_REQUESTS = 1000;
/** Only the newest requests keep their headers and bodies. */
const MAX_DETAILED = 100;
const MAX_DETAIL_CHARS = 100_000;

type Summary = Pick<RequestEntry, 'kind' | 'method' | 'url' | 'startedAt' | 'status' | 'duration' | 'error'>;
type LoggedRequest = Summary & { id: string; page: string };

/** One tab's requests. The page reports each in pieces, as it starts, answers and ends. */
export class NetworkJournal {
  private readonly requests = new BoundedMap<string, LoggedRequest>(MAX_REQUESTS);
  private readonly details = new BoundedMap<string, Partial<RequestEntry>>(MAX_DETAILED);
  private made = 0;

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

  update(key: string, piece: Partial<RequestEntry>, page: string): void {
    const { kind, method, url, startedAt, status, duration, error, ...details } = piece;
    if (url !== undefined && !this.requests.has(key)) {
      const start = { kind: clip(String(kind), 20), method: clip(String(method), 20), url: clip(String(url), 2000) };
      this.requests.set(key, { id: `r${++this.made}`, ...start, startedAt: Number(startedAt) || 0, page });
    }
    const request = this.requests.get(key);
    if (!request) return;
    if (status !== undefined) request.status = Number(status);
    if (duration !== undefined) request.duration = Number(duration);
    if (error !== undefined) request.error = clip(String(error), 300);
    if (Object.keys(details).length === 0) return;
    const merged = { ...this.details.get(request.id), ...details };
    if (JSON.stringify(merged).length <= MAX_DETAIL_CHARS) this.details.set(request.id, merged);
  }
}
