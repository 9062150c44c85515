/** Downloads that the daemon makes itself, with the browser's cookies. */
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { extension } from 'mime-types';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { DownloadRequest } from '../../protocol/page/api.ts';
import { notSaved } from '../../store/downloads-folder.ts';
import { isDiskFull } from '../../store/files.ts';
import { makePrivateFolder } from '../../store/paths.ts';
import type { Frame } from '../core/tab-context.ts';
import type { Source } from './http-download.ts';

/** Saves what `request` leads to and gives the path. Nothing reaches the downloads folder until it is whole. */
export async function download(
  frame: Frame,
  request: DownloadRequest,
  initiators: string[],
  filename?: string,
): Promise<string> {
  const { scope } = frame.context;
  const url = parseUrl(request.url);
  if (!url || !(isWebUrl(url) || /^(blob|data):$/.test(url.protocol))) {
    throw new ToolError(
      'invalid_argument',
      'Only http, https, blob and data URLs can be downloaded. Give one of those.',
    );
  }
  if (!isWebUrl(url))
    await scope.policy.demand('download', await frame.provenSite(), {
      item: request,
      claims: { name: request.filename || 'none' },
    });
  const { partialFolder } = scope.downloads;
  makePrivateFolder(partialFolder);
  const folder = await mkdtemp(join(partialFolder, 'file-')).catch((error) => Promise.reject(notSaved(error)));
  const partial = join(folder, 'body');
  const ending = new AbortController();
  try {
    const source = await open(frame, url, request, initiators, AbortSignal.any([scope.signal, ending.signal]));
    const name = filename ?? nameFor(source, request);
    const file = createWriteStream(partial, { mode: 0o600 });
    const progress = () => ({ received: file.bytesWritten, total: source.size ?? null });
    return await scope.downloads.list.track({ name, url: url.href, progress }, scope.signal, async (signal) => {
      // Ends the request too, even while its server is silent.
      signal.addEventListener('abort', () => ending.abort());
      await pipeline(source.body, file, { signal });
      return scope.downloads.folder.adopt(name, partial);
    });
  } catch (error) {
    if (error instanceof ToolError || scope.signal.aborted) throw error;
    if (isDiskFull(error)) throw notSaved(error);
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new ToolError(
      'navigation_failed',
      `The download failed (${clip(reason, 200)}), and nothing was saved. Check the address.`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function open(
  frame: Frame,
  url: URL,
  request: DownloadRequest,
  initiators: string[],
  signal: AbortSignal,
): Promise<Source> {
  if (isWebUrl(url))
    return (await import('./http-download.ts')).fetchFile(frame.context, url, request.form, initiators, signal);
  if (url.protocol === 'blob:') return openBlob(frame, url.href);
  const { body, headers } = await fetch(url);
  return { body: body ?? new Blob([]).stream(), type: headers.get('content-type') ?? '' };
}

async function openBlob(frame: Frame, url: string): Promise<Source> {
  let chunk = await frame.current.readBlob(url, 0);
  async function* body() {
    for (let offset = 0; ; chunk = await frame.seen.readBlob(url, offset)) {
      const bytes = Buffer.from(chunk.base64, 'base64');
      yield bytes;
      offset += bytes.length;
      if (chunk.isLast || bytes.length === 0) return;
    }
  }
  return { body: body(), type: String(chunk.type) };
}

function nameFor({ name, isNamedByServer, type }: Source, request: DownloadRequest): string {
  const chosen = (isNamedByServer ? name : request.filename || name) || 'download';
  const suffix = !type.includes('octet-stream') && !chosen.includes('.') && extension(type);
  return suffix ? `${chosen}.${suffix}` : chosen;
}
