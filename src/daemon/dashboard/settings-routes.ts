import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { SetupError } from '../../common/errors.ts';
import { EDITABLE, type SettingsApi, type SettingsState, SITE_LISTS } from '../../protocol/owner/settings-api.ts';
import type { Paths } from '../../store/disk/paths.ts';
import { openSecrets, rotateToken } from '../../store/secrets/secrets.ts';
import type { SettingsSource } from '../../store/settings/settings.ts';
import { editSettings } from '../../store/settings/settings-edit.ts';
import { serveApi } from './serve-api.ts';

interface Options {
  paths: Paths;
  source: SettingsSource;
  url(): string;
  token(): string;
  reloadToken(): Promise<void>;
}

/** Loaded on use, since the parsers of clients' files would slow every start. */
const survey = () => import('../../registrar/survey.ts');

const nothing = z.object({});
const short = z.string().min(1).max(500);
/** A pasted list, or an address with a long query. */
const sites = z.string().min(1).max(100_000);

export function settingsRoutes(app: FastifyInstance, { paths, source, url, token, reloadToken }: Options): void {
  const set = (key: string[], value: unknown) => {
    const { after, save } = editSettings(source.file, key, value);
    const [name, site = ''] = key;
    const isEmptied = (name === 'sites' || name === 'page_tools') && JSON.stringify(after[name][site]) === '{}';
    if (isEmptied) editSettings(source.file, [name, site], undefined).save();
    else save();
    return null;
  };
  const read = (): SettingsState => {
    const stored = source.file.settings();
    const overrides = EDITABLE.flatMap((name) => {
      const by = source.overriddenBy(name);
      return by ? [[name, { by, value: source.overrides[name] }]] : [];
    });
    const values = Object.fromEntries(EDITABLE.map((name) => [name, stored[name]])) as SettingsState['values'];
    return { path: paths.settings, values, overrides: Object.fromEntries(overrides) };
  };

  serveApi<SettingsApi>(app, 'settings', {
    read: [nothing, read],
    set: [
      z.object({ name: z.enum(EDITABLE), keys: z.array(sites).max(2), value: z.unknown().optional() }),
      ({ name, keys, value }) => set([name, ...keys], value),
    ],
    setListed: [
      z.object({ name: z.enum([...SITE_LISTS, 'allow', 'site_pairs']), item: sites, isListed: z.boolean() }),
      ({ name, item, isListed }) => {
        const others = source.file.settings()[name].filter((each) => each !== item);
        return set([name], isListed ? [...others, item] : others);
      },
    ],
    endpoint: [nothing, () => ({ url: url(), token: token() })],
    regenerateToken: [
      nothing,
      async () => {
        const old = token();
        rotateToken(openSecrets(paths));
        await reloadToken();
        return (await survey()).distributeToken(paths, old);
      },
    ],
    clients: [nothing, async () => (await survey()).inspectClients(paths)],
    setClient: [
      z.object({ client: short, path: z.string(), transport: z.enum(['http', 'stdio']).nullable() }),
      async ({ client, path, transport }) => {
        const { CLIENTS } = await import('../../registrar/clients.ts');
        const { Registrar } = await import('../../registrar/registrar.ts');
        const registrar = new Registrar(paths);
        const target = CLIENTS.filter(({ name }) => name === client)
          .flatMap((each) => registrar.targetsOf(each))
          .find((each) => each.path === path);
        if (!target) throw new SetupError('That is no config file of this client any more; reload the page.');
        if (transport) registrar.register(target, transport);
        else registrar.unregister(target);
        return null;
      },
    ],
  });
}
