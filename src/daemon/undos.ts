import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { BoundedMap } from '../common/bounded-map.ts';
import { SetupError } from '../common/errors.ts';
import type { UndoApi, Undoable } from '../protocol/owner/undo.ts';
import { serveApi } from './dashboard/serve-api.ts';

const MAX_KEPT = 20;
/** Short, since the copy of what was deleted stays in memory that long. */
const KEPT_MS = 60_000;

export const undoId = z.string().max(100).optional();

/** The way back from each of the owner's latest deletions. */
export class Undos {
  private readonly kept = new BoundedMap<string, () => void>(MAX_KEPT);

  constructor(app: FastifyInstance) {
    serveApi<UndoApi>(app, 'undo', { run: [z.object({ id: z.string() }), ({ id }) => this.run(id)] });
  }

  keep({ undoId: id }: Undoable, restore: () => void): void {
    if (id === undefined) return;
    this.kept.set(id, restore);
    setTimeout(() => this.kept.delete(id), KEPT_MS).unref();
  }

  private run(id: string): void {
    const restore = this.kept.get(id);
    if (!restore) throw new SetupError('It is too late to undo that.');
    restore();
    this.kept.delete(id);
  }
}
