import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { ScriptsApi } from '../../protocol/owner/settings-api.ts';
import type { SavedScripts } from '../../store/outputs/saved-scripts.ts';
import { type Undos, undoId } from '../undos.ts';
import { serveApi } from './serve-api.ts';

export function scriptRoutes(app: FastifyInstance, scripts: SavedScripts, undos: Undos): void {
  serveApi<ScriptsApi>(app, 'scripts', {
    list: [z.object({}), () => scripts.all()],
    remove: [
      z.object({ name: z.string(), undoId }),
      (body) => {
        const removed = scripts.all().find(({ name }) => name === body.name);
        if (removed) undos.keep(body, () => scripts.has(removed.name) || scripts.save(removed));
        return scripts.remove(body.name);
      },
    ],
  });
}
