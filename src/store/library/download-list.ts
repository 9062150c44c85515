/** The downloads that are running, and a record of those that have ended. */

import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { BoundedMap } from '../../common/bounded-map.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { inOwnersWords } from '../../common/owners-words.ts';
import { maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { Download, Range, Slice } from '../../protocol/owner/library.ts';
import type { Database } from './database.ts';
import { copyRows, restoreRows } from './row-copies.ts';
import { cleanTitle } from './search-terms.ts';

const MAX_RECORDS = 1000;
const MAX_RECENT = 50;
const STOPPED = 'The daemon stopped before it was whole.';
const COLUMNS = ['id', 'name', 'url', 'state', 'received', 'total', 'detail', 'started_at'];
/** Node's words for a failure, and ours. */
const CAUSES: [RegExp, string][] = [
  [/terminated|other side closed|ECONNRESET|premature close/i, 'The connection broke off before the file was whole.'],
  [/ECONNREFUSED|EHOSTUNREACH|timeout|timed out/i, 'The server did not answer.'],
  [/ENOTFOUND|EAI_AGAIN/, 'No server of that name was found.'],
];

export type Progress = Pick<Download, 'received' | 'total'>;

interface Transfer {
  name: string;
  url: string;
  progress(): Progress | Promise<Progress>;
}

export class DownloadList {
  private readonly running = new Map<string, { row: Download; transfer: Transfer; cancellation: AbortController }>();

  /** Under `--ephemeral` these are the only record. */
  private readonly recent = new BoundedMap<string, Download>(MAX_RECENT);
  private readonly stopping = new AbortController();

  constructor(
    private readonly database: Database,
    private readonly isKept: boolean,
  ) {}

  get latest(): Download[] {
    return [...this.recent.values()].slice(-5).map((row) => this.running.get(row.id)?.row ?? row);
  }

  /** Lists a download while `save` runs. `save` returns the saved path, and must end when its signal aborts. */
  async track(
    transfer: Transfer,
    signal: AbortSignal,
    save: (signal: AbortSignal) => Promise<string>,
  ): Promise<string> {
    const row = rowFor(transfer);
    const cancellation = new AbortController();
    this.running.set(row.id, { row, transfer, cancellation });
    // What stays on record if the daemon is killed.
    this.keep({ ...row, state: 'failed', detail: STOPPED });
    try {
      const path = await save(AbortSignal.any([signal, cancellation.signal, this.stopping.signal]));
      const size = (await stat(path).catch(() => undefined))?.size ?? 0;
      this.keep({ ...row, state: 'done', name: basename(path), detail: path, received: size, total: size });
      return path;
    } catch (error) {
      const detail = cancellation.signal.aborted ? '' : signal.aborted ? 'The agent gave it up.' : causeOf(error);
      // The row that was kept at the start tells of a stop.
      if (!this.stopping.signal.aborted)
        this.keep({ ...row, state: cancellation.signal.aborted || signal.aborted ? 'cancelled' : 'failed', detail });
      if (!cancellation.signal.aborted) throw error;
      throw new ToolError(
        'denied',
        'The owner cancelled the download, and nothing was saved. Ask before trying again.',
      );
    } finally {
      this.running.delete(row.id);
    }
  }

  /** For a download that failed before any of it came. */
  noteFailure(transfer: Pick<Transfer, 'name' | 'url'>, error: unknown): void {
    this.keep({ ...rowFor(transfer), state: 'failed', detail: causeOf(error) });
  }

  /** Call first when the daemon stops, so that no download passes for one that somebody cancelled. */
  endAll(): void {
    this.stopping.abort();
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
    const unstored =
      this.isKept || range.offset > 0 ? [] : [...this.recent.values()].filter(({ id }) => !this.running.has(id));
    const ended = [...unstored.reverse(), ...rows].map(async (row) =>
      row.state === 'done' && !(await stat(row.detail).catch(() => false)) ? { ...row, isGone: true } : row,
    );
    return { rows: await Promise.all([...current, ...ended]), hasMore };
  }

  cancel(id: string): void {
    const download = this.running.get(id);
    if (!download) throw new ToolError('not_found', 'That download has already ended.');
    download.cancellation.abort();
  }

  /** Gives the function that takes that back. */
  forget(id: string | undefined): () => void {
    const unlisted = [...this.recent.values()].filter((row) => row.id === (id ?? row.id));
    for (const row of unlisted) this.recent.delete(row.id);
    const copy = this.database.write((sql) => {
      const rows = copyRows(sql, 'downloads', COLUMNS, 'id = coalesce(?, id)', id ?? null);
      sql.run('DELETE FROM downloads WHERE id = coalesce(?, id)', id ?? null);
      return rows;
    });
    return () => {
      for (const row of this.isKept ? [] : unlisted) this.recent.set(row.id, row);
      this.database.write((sql) => restoreRows(sql, copy));
    };
  }

  private keep(row: Download): void {
    const { id, name, url, state, received, total, detail, startedAt } = row;
    this.recent.set(id, row);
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

function rowFor({ name, url }: Pick<Transfer, 'name' | 'url'>): Download {
  const address = url.startsWith('data:') ? 'data:' : cleanTitle(maskUrls(url));
  return {
    id: randomUUID(),
    name: cleanTitle(name),
    url: address,
    state: 'running',
    received: 0,
    total: null,
    detail: '',
    startedAt: Date.now(),
  };
}

function causeOf(error: unknown): string {
  const message = messageOf(error instanceof Error && error.cause ? error.cause : error);
  const known = error instanceof ToolError ? undefined : CAUSES.find(([words]) => words.test(message))?.[1];
  return known ?? clip(maskUrls(inOwnersWords(message)), 300);
}
