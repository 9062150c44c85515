import { fetch } from 'undici';
import { isWebUrl } from '../../common/address.ts';
import type { CallScope } from '../core/call-scope.ts';
import { dispatcherFor } from '../core/http-client.ts';

const MAX_BYTES = 512 * 1024;
const MAX_REDIRECTS = 3;
const WAIT_MS = 5000;

/** Sends no cookie or login. Each hop must pass the policy. */
export async function fetchIcon(address: string, { policy, settings, signal: stopping }: CallScope): Promise<Buffer> {
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(WAIT_MS)]);
  let url = new URL(address);
  for (let hop = 0; hop <= MAX_REDIRECTS && (isWebUrl(url) || url.protocol === 'data:'); hop++) {
    policy.admit(url.href);
    const { ok, headers, body } = await fetch(url, {
      redirect: 'manual',
      signal,
      dispatcher: dispatcherFor(settings, url),
    });
    if (ok && body) return readBounded(body);
    await body?.cancel();
    const next = headers.get('location');
    if (!next) break;
    url = new URL(next, url);
  }
  throw new Error('There is no icon at that address.');
}

async function readBounded(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error('The icon is too large.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
