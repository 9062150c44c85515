/** The dashboard's side of bookmarks, history and downloads. */

import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { HistoryRecorder } from '../browser/state/history-recorder.ts';
import { webAddressIn } from '../common/address.ts';
import { messageOf } from '../common/errors.ts';
import {
  type BookmarksApi,
  type DownloadsApi,
  type HistoryApi,
  MAX_ICONS_PER_REQUEST,
  MAX_IMPORT_BYTES,
} from '../protocol/owner/library.ts';
import type { Library } from '../store/library/library.ts';
import { serveApi } from './dashboard/serve-api.ts';
import { type Undos, undoId } from './undos.ts';

const UPLOAD_IDLE_MS = 60_000;

const none = z.strictObject({});
const id = z.int().min(0);
const folder = z.union([id, z.literal('bar')]);
const range = { offset: z.int().min(0), limit: z.int().min(1).max(1000) };
const query = z.string().transform((text) => text.slice(0, 2000));
/** As in an address bar, the scheme may be left out. */
const address = z.string().transform((text) => webAddressIn(text)?.href ?? text);
const fields = { title: z.string(), url: address.nullable() };

export function libraryRoutes(
  app: FastifyInstance,
  library: Library,
  historyRecorder: HistoryRecorder,
  undos: Undos,
): void {
  const { bookmarks, history, favicons, downloads } = library;
  const upload = new Upload();
  serveApi<BookmarksApi>(app, 'bookmarks', {
    list: [z.object({ folder, query, ...range }), (body) => bookmarks.list(body)],
    folders: [none, () => bookmarks.folders()],
    find: [z.object({ url: z.string() }), ({ url }) => bookmarks.find(url) ?? null],
    add: [z.object({ parent: folder, ...fields }), ({ parent, ...rest }) => bookmarks.add(parent, rest)],
    edit: [z.object({ id, parent: id, ...fields }), (body) => bookmarks.edit(body)],
    shift: [z.object({ id, step: z.literal([1, -1]) }), (body) => bookmarks.shift(body.id, body.step)],
    count: [z.object({ id }), (body) => bookmarks.countIn(body.id)],
    useAsBar: [z.object({ id }), (body) => bookmarks.useAsBar(body.id)],
    remove: [z.object({ id, undoId }), (body) => undos.keep(body, bookmarks.remove(body.id))],
    import: [
      z.object({ upload: z.string().max(100), offset: id, base64: z.string(), isLast: z.boolean() }),
      async (piece) => {
        try {
          upload.add(piece.upload, piece.offset, Buffer.from(piece.base64, 'base64'));
          if (!piece.isLast) return null;
          const bytes = upload.take();
          return bookmarks.import((await import('../store/library/formats/index.ts')).parseBookmarkFile(bytes));
        } catch (error) {
          throw new Error(`Nothing was imported from that file. ${messageOf(error)}`);
        }
      },
    ],
    export: [none, async () => (await import('../store/library/formats/netscape.ts')).writeNetscape(bookmarks.tree())],
  });
  serveApi<HistoryApi>(app, 'history', {
    list: [z.object({ query, ...range }), (body) => ({ ...history.search(body.query, body), isKept: history.isKept })],
    remove: [z.object({ url: z.string(), undoId }), (body) => undos.keep(body, history.remove(body.url))],
    clear: [z.object({ since: z.number(), undoId }), (body) => undos.keep(body, history.clear(body.since))],
    complete: [z.object({ text: query }), ({ text }) => history.complete(text)],
    icons: [
      z.object({ origins: z.array(z.string()).max(MAX_ICONS_PER_REQUEST) }),
      ({ origins }) => {
        const icons = favicons.of(origins);
        historyRecorder.wantIcons(origins.filter((origin) => !icons.has(origin)));
        return Object.fromEntries([...icons].map(([origin, png]) => [origin, `data:image/png;base64,${png}`]));
      },
    ],
  });
  serveApi<DownloadsApi>(app, 'downloads', {
    list: [z.object(range), (body) => downloads.list(body)],
    cancel: [z.object({ id: z.string() }), (body) => downloads.cancel(body.id)],
    forget: [z.object({ id: z.string().optional(), undoId }), (body) => undos.keep(body, downloads.forget(body.id))],
  });
}

/** The one file that is arriving. A new one takes its place. */
class Upload {
  private name = '';
  private pieces: Buffer[] = [];
  private size = 0;
  private timer: NodeJS.Timeout | undefined;

  add(name: string, offset: number, piece: Buffer): void {
    if (offset === 0) {
      this.take();
      this.name = name;
    }
    if (name !== this.name || offset !== this.size) throw new Error('Its upload was interrupted; choose it again.');
    if (this.size + piece.length > MAX_IMPORT_BYTES)
      throw new Error('It is larger than 100 MB; export fewer bookmarks.');
    this.pieces.push(piece);
    this.size += piece.length;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.take(), UPLOAD_IDLE_MS).unref();
  }

  take(): Buffer {
    const whole = Buffer.concat(this.pieces);
    this.pieces = [];
    this.size = 0;
    return whole;
  }
}
