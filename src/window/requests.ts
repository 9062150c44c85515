/** Every request of a tab, as the engine saw it. The daemon masks what it keeps. */
import type { RequestEntry } from '../protocol/page/messages.ts';
import type { GLib, Soup, WebKit } from './gi.ts';
import type { Tab } from './tab.ts';

/** A request's kind, from its Sec-Fetch-Dest or Accept header. The names are those of resource timing. */
const KINDS: [RegExp, string][] = [
  [/^(i?frame|text\/html)/, 'iframe'],
  [/^image/, 'img'],
  [/^(style|text\/css)/, 'link'],
  [/^(script|worker)|javascript/, 'script'],
  [/^font/, 'font'],
  [/^audio/, 'audio'],
  [/^video/, 'video'],
];

let made = 0;

export function followRequests(tab: Tab): void {
  // The view holds its resources, and their handlers hold the view. No collector sees through that circle.
  const following = new Set<() => void>();
  tab.view.connect('destroy', () => {
    for (const stopFollowing of following) stopFollowing();
  });
  tab.view.connect('resource-load-started', (_: unknown, resource: WebKit.WebResource, request: WebKit.URIRequest) => {
    const isDocument = resource === tab.view.get_main_resource();
    // The browser asks every site for its icon, which is none of the page's doing.
    if (!/^https?:/.test(request.get_uri()) || (!isDocument && request.get_uri().endsWith('/favicon.ico'))) return;
    if (isDocument) tab.redirectChain = [];
    let hop = startHop(tab, request, isDocument);
    const stopFollowing = () => {
      following.delete(stopFollowing);
      for (const handler of handlers) resource.disconnect(handler);
    };
    following.add(stopFollowing);
    const handlers = [
      resource.connect('sent-request', (_, next: WebKit.URIRequest, redirect: WebKit.URIResponse | null) => {
        if (!redirect) return;
        hop.answer(redirect);
        hop.end();
        hop = startHop(tab, next, isDocument);
      }),
      resource.connect('notify::response', () => hop.answer(resource.get_response())),
      resource.connect('failed', (_, error: GLib.Error) => hop.end(error.message)),
      resource.connect('failed-with-tls-errors', () => hop.end('the certificate is not trusted')),
      resource.connect('finished', () => {
        hop.end();
        stopFollowing();
      }),
    ];
  });
}

function startHop(tab: Tab, request: WebKit.URIRequest, isDocument: boolean) {
  const key = `engine.${++made}`;
  const url = request.get_uri().slice(0, 4000);
  if (isDocument) tab.redirectChain.push(url);
  const headers = request.get_http_headers();
  const purpose = headers?.get_one('sec-fetch-dest') ?? headers?.get_one('accept');
  const kind = isDocument ? 'document' : kindOf(purpose);
  const page = isDocument ? url : (headers?.get_one('referer') ?? tab.url).slice(0, 2000);
  const report = (details: Partial<RequestEntry>) => tab.report({ type: 'request', key, page, details });
  const keepsHeaders = /^(document|iframe|other)$/.test(kind);
  const startedAt = Date.now();
  let hasEnded = false;
  const method = request.get_http_method() ?? 'GET';
  report({ kind, method, url, startedAt, ...(keepsHeaders && { requestHeaders: toRecord(headers) }) });
  return {
    answer(response: WebKit.URIResponse | null) {
      if (!response?.get_status_code()) return;
      const responseHeaders = keepsHeaders ? toRecord(response.get_http_headers()) : undefined;
      report({ status: response.get_status_code(), ...(responseHeaders && { responseHeaders }) });
    },
    end(error?: string) {
      if (!hasEnded) report({ duration: Date.now() - startedAt, ...(error && { error }) });
      hasEnded = true;
    },
  };
}

function kindOf(purpose: string | null | undefined): string {
  return KINDS.find(([pattern]) => pattern.test(purpose ?? ''))?.[1] ?? 'other';
}

function toRecord(headers: Soup.MessageHeaders | null): Record<string, string> {
  const pairs: [string, string][] = [];
  try {
    headers?.foreach((name, value) => void pairs.push([name.toLowerCase(), value.slice(0, 2000)]));
  } catch {
    // gjs refuses a header that isn't UTF-8.
  }
  return Object.fromEntries(pairs);
}
