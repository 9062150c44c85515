/** Downloads that the daemon makes itself, with the browser's cookies. */

import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { extension, lookup } from 'mime-types';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { DownloadRequest } from '../../protocol/page/input.ts';
import { isDiskFull } from '../../store/disk/files.ts';
import { makePrivateFolder } from '../../store/disk/paths.ts';
import { notSaved, toPlainFileName } from '../../store/outputs/downloads-folder.ts';
import type { Frame } from '../core/tab-context.ts';
import { trackTransfer, transferSignal } from '../navigation/transfers.ts';
import type { Fetching, Source } from './http-download.ts';

/** A server gave a page where a file was wanted, as it does for a sign-in or an error. */
export class PageInsteadOfFile extends ToolError {
  constructor(source: string) {
    const problem = `${source} is a web page and no file, so nothing was saved.`;
    super(
      'navigation_failed',
      `${problem} The site may want a sign-in; look at it. To save a page, give a filename that ends in .html.`,
    );
  }
}

/**
 * Saves what `request` leads to and gives the path. Nothing reaches the downloads folder until it is whole.
 * `mayBePage`: the address alone was given, so a page there is what was asked for.
 */
export async function download(
  frame: Frame,
  request: DownloadRequest,
  initiators: string[],
  { filename, mayBePage = false }: { filename?: string | undefined; mayBePage?: boolean } = {},
): Promise<string> {
  const { scope } = frame.context;
  const url = parseUrl(request.url);
  if (!url || !(isWebUrl(url) || /^(blob|data):$/.test(url.protocol))) {
    throw new ToolError(
      'invalid_argument',
      'Only http, https, blob and data URLs can be downloaded. Give one of those.',
    );
  }
  const demand = async (source: URL, name: string, isFinal = false) => {
    const about = { item: request, file: { name: name && toPlainFileName(name), isFinal } };
    if (!isWebUrl(source)) return frame.demand('download', { ...about, claims: { name: request.filename ?? '' } });
    await scope.policy.demandToAct(source.href);
    scope.policy.noteRead(source.href);
    await scope.policy.demand('download', source.href, { ...about, facts: { from: maskUserInfo(source.href) } });
  };
  let lastHop = url;
  const admitHop = async (hop: URL) => {
    lastHop = hop;
    await demand(hop, filename || request.filename || (isWebUrl(hop) ? nameInAddress(hop) : ''));
    if (isWebUrl(hop)) scope.noteAction();
  };
  if (!isWebUrl(url)) await admitHop(url);
  const { partialFolder } = scope.downloads;
  makePrivateFolder(partialFolder);
  const folder = await mkdtemp(join(partialFolder, 'file-')).catch((error) => Promise.reject(notSaved(error)));
  const partial = join(folder, 'body');
  const ending = new AbortController();
  let isListed = false;
  try {
    const source = await open(frame, url, {
      form: request.form,
      initiators,
      admitHop,
      signal: AbortSignal.any([transferSignal(scope), ending.signal]),
    });
    if (source.pageAt && !isPageWanted(source.pageAt, url, filename ?? request.filename, mayBePage)) {
      ending.abort();
      throw new PageInsteadOfFile(clip(source.pageAt.origin + source.pageAt.pathname, 300));
    }
    const name = filename ?? nameFor(source, request, lastHop);
    if (/json/.test(source.type) && /csv|pdf|zip|openxml|^image/.test(lookup(name) || ''))
      scope.remarks.push('The server sent JSON, so the file may hold only an error. Check it.');
    const file = createWriteStream(partial, { mode: 0o600 });
    const progress = () => ({ received: file.bytesWritten, total: source.size ?? null });
    isListed = true;
    return await trackTransfer(scope, { name, url: url.href, progress }, async (signal) => {
      // Ends the request too, even while its server is silent.
      signal.addEventListener('abort', () => ending.abort());
      await pipeline(source.body, file, { signal });
      if (!isWebUrl(url) && (await hidesPage(name, partial)))
        throw new PageInsteadOfFile(`The page's ${clip(name, 100)}`);
      // Asked once the file is whole, since its server would not wait for the owner.
      await demand(lastHop, name, true);
      if (file.bytesWritten === 0) scope.remarks.push('The file is empty.');
      return scope.downloads.folder.adopt(name, partial);
    });
  } catch (error) {
    // A refusal is no failure, and a page may be one that the caller goes on from.
    const isUntold =
      !isListed &&
      !scope.signal.aborted &&
      !hasCode(error, 'denied', 'approval_pending') &&
      !(error instanceof PageInsteadOfFile);
    const name = filename || request.filename || (isWebUrl(url) && nameInAddress(url)) || 'download';
    if (isUntold) scope.downloads.list.noteFailure({ name, url: url.href }, error);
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

/** A page that an address redirects to is seldom the one that was meant, unless the name says that any will do. */
function isPageWanted(found: URL, asked: URL, name: string | undefined, mayBePage: boolean): boolean {
  const pathOf = ({ pathname }: URL) => pathname.replace(/\/$/, '');
  const namedType = lookup(name ?? '');
  if (namedType && !/plain|markdown/.test(namedType)) return /html/.test(namedType);
  // Scripts such as report.php make pages too.
  const namesFile = /^(?!.*(html|php|perl|sh$))./.test(lookup(asked.pathname) || '');
  return mayBePage && !namesFile && pathOf(found) === pathOf(asked);
}

/** A script may save whatever its request brought. Old office formats are often HTML on purpose. */
async function hidesPage(name: string, path: string): Promise<boolean> {
  if (!/pdf|zip|csv|json|openxml|^image\//.test(lookup(name) || '')) return false;
  return /^\s*<(!doctype html|html)/i.test(await text(createReadStream(path, { end: 200 })));
}

async function open(frame: Frame, url: URL, fetching: Fetching): Promise<Source> {
  if (isWebUrl(url)) {
    const { fetchFile, fetchThroughWorker } = await import('./http-download.ts');
    const byWorker = fetching.form ? undefined : await fetchThroughWorker(frame, url, fetching);
    return byWorker ?? fetchFile(frame.context, url, fetching);
  }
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

function nameInAddress({ pathname }: URL): string {
  return decodePercent(pathname.split('/').at(-1) ?? '');
}

function nameFor({ name, type }: Source, request: DownloadRequest, from: URL): string {
  const chosen = name || request.filename || (isWebUrl(from) && nameInAddress(from)) || 'download';
  const suffix = !type.includes('octet-stream') && !chosen.includes('.') && extension(type);
  return suffix ? `${chosen}.${suffix}` : chosen;
}
