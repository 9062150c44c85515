import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { SetupError } from '../common/errors.ts';
import type { SecretsApi } from '../protocol/owner/settings-api.ts';
import { type SiteSecrets, secretSitesIn } from '../store/secrets/site-secrets.ts';
import { serveApi } from './dashboard/serve-api.ts';
import { type Undos, undoId } from './undos.ts';

/** No route gives a value, or stores a command. */
export function secretRoutes(app: FastifyInstance, secrets: SiteSecrets, undos: Undos): void {
  const name = z.string().trim();
  serveApi<SecretsApi>(app, 'secrets', {
    list: [z.object({}), () => secrets.list()],
    add: [
      z.object({ name, sites: z.string(), value: z.string(), isTotp: z.boolean() }),
      ({ name, sites, value, isTotp }) => {
        if (secrets.named(name))
          throw new SetupError(`There is a secret named ${name}. Remove it first, or use another name.`);
        secrets.set({ name, sites: secretSitesIn(sites), text: value, isTotp, isCommand: false });
        return null;
      },
    ],
    remove: [
      z.object({ name, undoId }),
      (body) => {
        const removed = secrets.named(body.name);
        if (removed) undos.keep(body, () => secrets.named(body.name) ?? secrets.set(removed));
        return secrets.remove(body.name);
      },
    ],
  });
}
