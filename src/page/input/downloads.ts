/** Catches downloads before the browser sees them: Safari would raise a native prompt that stalls the session. */

import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { MAX_CAUGHT_DOWNLOADS } from '../../protocol/page/messages.ts';
import { linkIn } from '../dom/tree.ts';
import { afterHandlers, nativeFetch, onWindow, wrapMethod } from '../natives.ts';
import { daemonHandlesLinks } from '../observe/driver-presence.ts';
import { reportEvent } from '../observe/outbox.ts';
import { toBase64 } from '../read/byte-streams.ts';

const CHUNK_BYTES = 3 * 1024 * 1024;

const live = new BoundedMap<string, Blob>(100);
/** Pages revoke a blob's URL right after the click, long before the daemon reads it. */
const caught = new BoundedMap<string, Promise<Blob | undefined>>(MAX_CAUGHT_DOWNLOADS * 2);

function isDownloadLink(link: unknown): link is HTMLAnchorElement {
  if (!(link instanceof HTMLAnchorElement) || !daemonHandlesLinks()) return false;
  return link.protocol === 'blob:' || (link.hasAttribute('download') && /^(https?|data):$/.test(link.protocol));
}

function blobAt(url: string): Promise<Blob | undefined> {
  const known = live.get(url);
  if (known) return Promise.resolve(known);
  return nativeFetch(url)
    .then((response) => response.blob())
    .catch(() => undefined);
}

function catchDownload({ href, download }: HTMLAnchorElement): void {
  if (href.startsWith('blob:')) caught.set(href, blobAt(href));
  reportEvent({ type: 'download', request: { url: href, filename: download } });
}

export function catchDownloads(): void {
  wrapMethod(URL, 'createObjectURL', (proceed, args) => {
    const url = proceed(...args);
    if (args[0] instanceof Blob) live.set(url, args[0]);
    return url;
  });
  wrapMethod(URL, 'revokeObjectURL', (proceed, args) => {
    live.delete(String(args[0]));
    return proceed(...args);
  });
  onWindow(['click'], (event) => {
    const link = linkIn(event);
    if (!link) return;
    afterHandlers(event, () => {
      if (event.defaultPrevented || !isDownloadLink(link)) return;
      event.preventDefault();
      catchDownload(link);
    });
  });
  // A link outside the document sends no event to the window, and some libraries send one that can't be cancelled.
  wrapMethod(HTMLElement.prototype, 'click', (proceed, args, element) =>
    isDownloadLink(element) && !element.isConnected ? catchDownload(element) : proceed(...args),
  );
  wrapMethod(EventTarget.prototype, 'dispatchEvent', (proceed, args, target) => {
    const [event] = args;
    if (!(event instanceof MouseEvent) || event.type !== 'click' || !isDownloadLink(target)) return proceed(...args);
    if (target.isConnected && event.cancelable) return proceed(...args);
    catchDownload(target);
    return true;
  });
}

export async function readBlob(url: string, offset: number): Promise<ReturnType<PageApi['readBlob']>> {
  if (!caught.has(url)) caught.set(url, blobAt(url));
  const blob = await caught.get(url);
  if (!blob)
    throw new ToolError(
      'not_found',
      'The page no longer has that blob, or its CSP hides it. Click what made it again.',
    );
  const base64 = await toBase64(blob.slice(offset, offset + CHUNK_BYTES));
  const isLast = offset + CHUNK_BYTES >= blob.size;
  if (isLast) caught.delete(url);
  return { base64, type: blob.type, isLast };
}
