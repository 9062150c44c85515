import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { OWNER } from '../browser/core/agent.ts';
import type { Tab } from '../browser/core/tab.ts';
import { withoutFragment } from '../common/address.ts';
import { SetupError } from '../common/errors.ts';
import { inOwnersWords } from '../common/owners-words.ts';
import { DEFAULT_PROFILE } from '../common/profile-names.ts';
import { OWNER_ROUTES } from '../protocol/owner/command-line-api.ts';
import type { LoginsApi } from '../protocol/owner/settings-api.ts';
import type { OwnersLogins } from '../store/logins/closed-logins.ts';
import { closedLogins, listLogins, pathsOfAdded } from '../store/logins/closed-logins.ts';
import { importedLogins, lender } from '../store/logins/login-format.ts';
import { EPHEMERAL_MESSAGE } from '../store/logins/saved-logins.ts';
import type { Core } from './core.ts';
import { serveApi } from './dashboard/serve-api.ts';
import { ownerRoute } from './owner-routes.ts';

const profile = z.string().max(100).optional();
const site = z.string().min(1).max(300);
const lending = () => import('../store/other-browsers/lending.ts');

/** The owner's routes for saved logins. None of them gives out a value. */
export function loginRoutes(
  app: FastifyInstance,
  { browser, profileServices, secrets, pipeline }: Pick<Core, 'browser' | 'profileServices' | 'secrets' | 'pipeline'>,
  warn: (message: string) => void,
): void {
  const { profiles, tabs } = browser;
  const { paths, settings } = profiles.default;
  /** `use` starts in the same turn as the look, so no profile opens between them. */
  const withLogins = async <Result>(
    name = DEFAULT_PROFILE,
    use: (logins: OwnersLogins) => Result | Promise<Result>,
  ) => {
    if (settings.ephemeral) throw new SetupError(EPHEMERAL_MESSAGE);
    const own = pathsOfAdded(paths, name);
    await profiles.untilClosed(name);
    const open = profiles.named(name);
    return use(open ? profileServices.loginsOf(open) : closedLogins(own, secrets, warn));
  };
  const reload = async (tab: Tab) => {
    const { code, texts } = await pipeline.call(
      OWNER,
      'navigate',
      { tab: tab.id, url: withoutFragment(tab.url) },
      new AbortController().signal,
    );
    if (code !== 'ok')
      throw new SetupError(`The login was taken, and the tab did not load again: ${inOwnersWords(texts[0] ?? '')}`);
  };

  ownerRoute(app, OWNER_ROUTES.importLogins, importedLogins.extend({ profile }), (body) =>
    withLogins(body.profile, (logins) => logins.import(body)),
  );
  serveApi<LoginsApi>(app, 'logins', {
    list: [z.object({ profile }), (body) => listLogins(paths, body.profile, withLogins)],
    forget: [z.object({ site, profile }), (body) => withLogins(body.profile, (logins) => logins.forget(body.site))],
    mark: [
      z.object({ site, profile, isSignedIn: z.boolean() }),
      (body) => withLogins(body.profile, (logins) => logins.setSignedIn(body.site, body.isSignedIn)).then(() => null),
    ],
    browsers: [z.object({}), async () => (await lending()).listBrowsers()],
    lend: [
      z.object({ from: lender, profile, tab: z.string().optional() }),
      async ({ from, ...body }) => {
        const tab = body.tab === undefined ? undefined : tabs.named(body.tab);
        const name = tab?.profile.name ?? body.profile;
        // Before the Keychain asks the owner anything.
        await withLogins(name, () => {});
        const loan = await (await lending()).borrowLogin(from);
        await withLogins(name, (logins) => logins.import(loan));
        if (tab && !tab.isClosed) await reload(tab);
        return { signsInThrough: loan.signsInThrough };
      },
    ],
  });
}
