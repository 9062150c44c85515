/** The network log as HAR 1.2. What is not known is -1 or empty, as the format asks. */
import { STATUS_CODES } from 'node:http';
import { parseUrl } from '../../common/address.ts';
import type { RequestEntry } from '../../protocol/page/messages.ts';
import { VERSION } from '../../system/product.ts';

const UNKNOWN = { httpVersion: '', cookies: [], headersSize: -1, bodySize: -1 };

function pairs(entries: Iterable<[string, unknown]>) {
  return [...entries].map(([name, value]) => ({ name, value: String(value) }));
}

function entryOf(entry: Omit<RequestEntry, 'startedAt'> & { startedAt: string }) {
  const { requestHeaders = {}, responseHeaders = {}, requestBody, responseBody, status = 0 } = entry;
  const time = Math.max(entry.duration ?? 0, 0);
  const typeIn = (headers: Record<string, string>) => String(headers['content-type'] ?? '');
  const url = parseUrl(entry.url);
  const doubts = [
    !entry.method && 'The method is not known.',
    status === 0 && !entry.error && 'The status is not known.',
    [requestBody, responseBody].some((body) => String(body).endsWith('…')) && 'A body is cut short.',
  ].filter(Boolean);
  return {
    startedDateTime: entry.startedAt,
    time,
    request: {
      method: entry.method || 'GET',
      // The format wants a strict URI, and browsers leave these characters as they are.
      url: entry.url.replace(/(?<!\/\/[^/]*)[[\]]|[^!-~\p{Cs}]|["<>\\^`{|}]|%(?![\da-f]{2})/giu, encodeURIComponent),
      headers: pairs(Object.entries(requestHeaders)),
      queryString: pairs(url?.searchParams ?? []),
      ...(requestBody !== undefined && { postData: { mimeType: typeIn(requestHeaders), text: String(requestBody) } }),
      ...UNKNOWN,
    },
    response: {
      status,
      statusText: STATUS_CODES[status] ?? '',
      headers: pairs(Object.entries(responseHeaders)),
      content: {
        size: Buffer.byteLength(String(responseBody ?? '')),
        mimeType: typeIn(responseHeaders),
        ...(responseBody !== undefined && { text: String(responseBody) }),
      },
      redirectURL: String(responseHeaders.location ?? ''),
      ...UNKNOWN,
    },
    cache: {},
    timings: { send: 0, wait: time, receive: 0 },
    ...(doubts.length > 0 && { comment: doubts.join(' ') }),
    _resourceType: entry.kind,
    _error: entry.error,
    _mocked: entry.mocked,
  };
}

export function toHar(entries: Parameters<typeof entryOf>[0][]): string {
  const log = { version: '1.2', creator: { name: 'mcp-browser', version: VERSION }, entries: entries.map(entryOf) };
  return `${JSON.stringify({ log }, null, 2)}\n`;
}
