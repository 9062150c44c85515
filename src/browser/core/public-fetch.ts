import { fetch } from 'undici';
import { isWebUrl } from '../../common/address.ts';
import type { CallScope } from './call-scope.ts';
import { dispatcherFor } from './http-client.ts';

const MAX_REDIRECTS = 3;
const WAIT_MS = 5000;

interface Fetched {
  bytes: Buffer;
  url: URL;
  header(name: string): string | null;
}

/** Fetches what a page names, such as its icon. Sends no cookie or login, and each hop must pass the policy. */
export async function fetchPublic(
  address: string,
  maxBytes: number,
  { policy, settings, signal: stopping }: CallScope,
): Promise<Fetched> {
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(WAIT_MS)]);
  let url = new URL(address);
  for (let hop = 0; hop <= MAX_REDIRECTS && (isWebUrl(url) || url.protocol === 'data:'); hop++) {
    policy.admit(url.href);
    const { ok, status, headers, body } = await fetch(url, {
      redirect: 'manual',
      signal,
      dispatcher: dispatcherFor(settings, url),
    });
    if (ok && body) return { bytes: await readBounded(body, maxBytes), url, header: (name) => headers.get(name) };
    await body?.cancel();
    const next = headers.get('location');
    if (!next) throw new Error(`HTTP ${status}`);
    url = new URL(next, url);
  }
  throw new Error('it leads to no web address');
}

async function readBounded(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`it is over ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
