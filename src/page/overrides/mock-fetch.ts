import { setOwnTimeout } from '../clock.ts';
import { listen } from '../natives.ts';
import { hasNoBody, type MockAnswer } from './mock-rules.ts';

const CHUNK_BYTES = 16_384;

export async function mockedFetch(answer: MockAnswer, args: Parameters<typeof fetch>): Promise<Response> {
  // Refuses what fetch would, and uses up a body as fetch does.
  const { signal, method, mode } = new Request(...args);
  signal.throwIfAborted();
  await new Promise((resolve, reject) => {
    listen(signal, 'abort', () => reject(signal.reason));
    setOwnTimeout(() => resolve(undefined), answer.delayMs);
  });
  if (answer.fails) throw new TypeError('Load failed');
  const { status, statusText, headers, url } = answer;
  const isOwn = new URL(url).origin === origin;
  if (!isOwn && mode === 'no-cors') return asFromServer(Response.error(), { url: '', type: 'opaque' });
  const body = method === 'HEAD' || hasNoBody(status) ? null : streamOf(answer.body, signal);
  return asFromServer(new Response(body, { status, statusText, headers }), { url, type: isOwn ? 'basic' : 'cors' });
}

function streamOf(text: string, signal: AbortSignal): ReadableStream<Uint8Array> {
  let rest = new TextEncoder().encode(text);
  return new ReadableStream(
    {
      start: (stream) => listen(signal, 'abort', () => stream.error(signal.reason)),
      pull(stream) {
        if (rest.length > 0) stream.enqueue(rest.slice(0, CHUNK_BYTES));
        else stream.close();
        rest = rest.subarray(CHUNK_BYTES);
      },
    },
    { highWaterMark: 0 },
  );
}

/** A response made by script has no address, and headers that can be changed. */
function asFromServer(response: Response, facts: { url: string; type: string }): Response {
  const refuse = () => {
    throw new TypeError("Headers object's guard is 'immutable'");
  };
  for (const method of ['set', 'append', 'delete']) Object.defineProperty(response.headers, method, { value: refuse });
  return Object.defineProperties(response, {
    url: { value: facts.url },
    type: { value: facts.type },
    clone: { value: () => asFromServer(Response.prototype.clone.call(response), facts) },
  });
}
