/** The downloads that are running, and a record of those that have ended. */
import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { messageOf, ToolError } from '../../common/errors.ts';
import { maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { Download, Range, Slice } from '../../protocol/owner/library.ts';
import type { Database } from './database.ts';
import { cleanTitle } from './search-terms.ts';

const MAX_RECORDS = 1000;

export type Progress = Pick<Download, 'received' | 'total'>;

interface Transfer {
  name: string;
  url: string;
  progress(): Progress | Promise<Progress>;
}

export class DownloadList {
  private readonly running = new Map<string, { row: Download; transfer: Transfer; cancellation: AbortController }>();

  constructor(
    private readonly database: Database,
    private readonly isKept: boolean,
  ) {}

  /** Lists a download while `save` runs. `save` returns the saved path, and must end when its signal aborts. */
  async track(
    transfer: Transfer,
    signal: AbortSignal,
    save: (signal: AbortSignal) => Promise<string>,
  ): Promise<string> {
    const row: Download = {
      id: randomUUID(),
      name: cleanTitle(transfer.name),
      url: transfer.url.startsWith('data:') ? 'data:' : cleanTitle(maskUrls(transfer.url)),
      state: 'running',
      received: 0,
      total: null,
      detail: '',
      startedAt: Date.now(),
    };
    const cancellation = new AbortController();
    this.running.set(row.id, { row, transfer, cancellation });
    // What stays on record if the daemon is killed.
    this.keep({ ...row, state: 'failed', detail: 'The daemon stopped before it was whole.' });
    try {
      const path = await save(AbortSignal.any([signal, cancellation.signal]));
      const size = (await stat(path).catch(() => undefined))?.size ?? 0;
      this.keep({ ...row, state: 'done', name: basename(path), detail: path, received: size, total: size });
      return path;
    } catch (error) {
      const isCancelled = cancellation.signal.aborted || signal.aborted;
      const detail = isCancelled ? '' : clip(maskUrls(messageOf(error)), 300);
      this.keep({ ...row, state: isCancelled ? 'cancelled' : 'failed', detail });
      if (!cancellation.signal.aborted) throw error;
      throw new ToolError(
        'denied',
        'The owner cancelled the download, and nothing was saved. Ask before trying again.',
      );
    } finally {
      this.running.delete(row.id);
    }
  }

  /** Running downloads come first, on the first page. */
  async list(range: Range): Promise<Slice<Download>> {
    const running = [...this.running.values()].reverse();
    const { rows, hasMore } = this.database.read((sql) =>
      sql.slice<Download>(
        `SELECT id, name, url, state, received, total, detail, started_at AS startedAt FROM downloads
         WHERE id NOT IN (SELECT value FROM json_each(?)) ORDER BY started_at DESC`,
        range,
        JSON.stringify([...this.running.keys()]),
      ),
    );
    const current = (range.offset === 0 ? running : []).map(async ({ row, transfer }) =>
      Object.assign(row, await Promise.resolve(transfer.progress()).catch(() => {})),
    );
    return { rows: [...(await Promise.all(current)), ...rows], hasMore };
  }

  cancel(id: string): void {
    const download = this.running.get(id);
    if (!download) throw new ToolError('not_found', 'That download has already ended.');
    download.cancellation.abort();
  }

  forget(id: string | undefined): void {
    this.database.write((sql) => sql.run('DELETE FROM downloads WHERE id = coalesce(?, id)', id ?? null));
  }

  private keep({ id, name, url, state, received, total, detail, startedAt }: Download): void {
    if (!this.isKept) return;
    this.database.writeLater((sql) => {
      sql.run(
        'INSERT OR REPLACE INTO downloads VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        ...[id, name, url, state, received, total, detail, startedAt],
      );
      sql.run(
        'DELETE FROM downloads WHERE id IN (SELECT id FROM downloads ORDER BY started_at DESC LIMIT -1 OFFSET ?)',
        MAX_RECORDS,
      );
    });
  }
}
