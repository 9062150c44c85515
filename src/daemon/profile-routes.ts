import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { DEFAULT_PROFILE, isSameProfile, PROFILE_NAME } from '../common/profile-names.ts';
import { OWNER_ROUTES, type ProfileSummary } from '../protocol/owner/command-line-api.ts';
import { addedName, addedProfiles, addProfile, eraseProfileFolder } from '../store/profiles/profile-folders.ts';
import type { Core } from './core.ts';
import { ownerRoute } from './owner-routes.ts';

const named = z.object({
  name: z
    .string()
    .regex(PROFILE_NAME)
    .refine((name) => !isSameProfile(name, DEFAULT_PROFILE)),
});

export function profileRoutes(
  app: FastifyInstance,
  { browser, profileServices }: Pick<Core, 'browser' | 'profileServices'>,
): void {
  const { profiles, tabs } = browser;
  const { paths, settings } = profiles.default;

  ownerRoute(app, OWNER_ROUTES.listProfiles, z.unknown(), (): ProfileSummary[] => {
    const added = [DEFAULT_PROFILE, ...addedProfiles(paths)];
    const others = profiles.all
      .map(({ name }) => name)
      .filter((name) => !added.some((each) => isSameProfile(each, name)));
    return [...added, ...others].map((name) => {
      const open = profiles.named(name);
      return { name, saved: added.includes(name), tabs: open ? tabs.of(open).length : 0 };
    });
  });

  ownerRoute(app, OWNER_ROUTES.addProfile, named, async ({ name }) => {
    await profiles.untilClosed(name);
    if (!addProfile(paths, name, settings)) return 'known';
    const open = profiles.named(name);
    if (open) await profileServices.startSaving(open);
    return open ? 'open' : 'added';
  });

  ownerRoute(app, OWNER_ROUTES.removeProfile, named, async ({ name }) => {
    const open = profiles.named(name);
    if (!open && !addedName(paths, name)) return false;
    await (open ? browser.closeProfile(open) : profiles.untilClosed(name));
    eraseProfileFolder(paths, name);
    return true;
  });
}
