/** Bytes that only the page can get, handed to the daemon piece by piece. */
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import type { PageApi, StreamHead } from '../../protocol/page/api.ts';
import { sleep } from '../clock.ts';
import { nativeFetch } from '../natives.ts';

const CHUNK_BYTES = 3 * 1024 * 1024;
/** Well within the time that a command may take. */
const PATIENCE_MS = 2000;
const HEAD_WAIT_MS = 12_000;

interface Stream {
  reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>;
  next?: Promise<ReadableStreamReadResult<Uint8Array<ArrayBuffer>>> | undefined;
  rest: Blob;
}

/** The part of pdf.js that WebKitGTK's viewer shows its scripts. */
interface Viewer {
  pdfLoadingTask?: { promise: Promise<{ getData(): Promise<Uint8Array<ArrayBuffer>> }> };
}

const streams = new BoundedMap<number, Stream>(5);
let opened = 0;

function open({ status, headers, body }: Response): StreamHead {
  streams.set(++opened, { reader: (body ?? new Blob([]).stream()).getReader(), rest: new Blob([]) });
  return { id: opened, status, headers: Object.fromEntries(headers) };
}

export async function openStream(
  ...[url, { isShown }]: Parameters<PageApi['openStream']>
): Promise<StreamHead | undefined> {
  // Within its own origin, so that no redirect leads to a site that the policy has not ruled on.
  const options = {
    mode: 'same-origin',
    redirect: isShown ? 'follow' : 'manual',
    cache: isShown ? 'force-cache' : 'default',
  } as const;
  const response = await Promise.race([nativeFetch(url, options).catch(() => undefined), sleep(HEAD_WAIT_MS)]);
  return response?.status ? open(response) : undefined;
}

export async function openViewersPdf(): Promise<ReturnType<PageApi['openViewersPdf']>> {
  if (document.querySelector('#passwordDialog[open]')) return 'encrypted';
  const loading = (Reflect.get(window, 'PDFViewerApplication') as Viewer | undefined)?.pdfLoadingTask?.promise;
  const outcome = loading && (await Promise.race([loading.catch(() => 'broken' as const), sleep(100)]));
  return typeof outcome === 'object' ? open(new Response(await outcome.getData())) : (outcome ?? 'loading');
}

export async function readStream(id: number, cancel: boolean): Promise<ReturnType<PageApi['readStream']>> {
  const stream = streams.get(id);
  if (!stream) throw new ToolError('not_found', 'The page has dropped that transfer. Try again.');
  if (cancel) void stream.reader.cancel();
  const timeIsUp = sleep(PATIENCE_MS);
  const parts: BlobPart[] = [stream.rest];
  let hasEnded = cancel;
  for (let size = stream.rest.size; size < CHUNK_BYTES && !hasEnded; ) {
    stream.next ??= stream.reader.read();
    const result = await Promise.race([stream.next, timeIsUp]);
    if (!result) break;
    stream.next = undefined;
    hasEnded = result.done;
    if (result.value) parts.push(result.value);
    size += result.value?.length ?? 0;
  }
  const all = new Blob(cancel ? [] : parts);
  stream.rest = all.slice(CHUNK_BYTES);
  const isLast = hasEnded && stream.rest.size === 0;
  if (isLast) streams.delete(id);
  return { base64: await toBase64(all.slice(0, CHUNK_BYTES)), isLast };
}

export async function toBase64(blob: Blob): Promise<string> {
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  const dataUrl = String(reader.result);
  return dataUrl.includes(',') ? dataUrl.slice(dataUrl.lastIndexOf(',') + 1) : '';
}
