import { matchesOrigin, specificity } from '../common/origin-pattern.ts';
import { DEFAULT_RULINGS, type Permission, type Ruling } from '../common/permissions.ts';
import type { Settings } from '../store/settings/settings-schema.ts';

export interface Rule {
  ruling: Ruling;
  /** The key in the settings that decided. */
  setting: string;
  isForSite?: true;
}

/** The most specific site rule wins, then `--allow`, then the general rule. */
export function ruleFor(settings: Settings, permission: Permission, origin: URL | undefined): Rule {
  const [siteRule] = Object.entries(settings.sites)
    .filter(([site]) => origin && matchesOrigin(site, origin))
    .sort(([a], [b]) => specificity(b) - specificity(a))
    .flatMap(([site, { [permission]: ruling }]) =>
      ruling ? { ruling, setting: `sites.${site}.${permission}`, isForSite: true as const } : [],
    );
  if (siteRule) return siteRule;
  if (settings.allow.includes(permission)) return { ruling: 'allow', setting: 'allow' };
  return {
    ruling: settings.permissions[permission] ?? DEFAULT_RULINGS[permission],
    setting: `permissions.${permission}`,
  };
}

/** The setting under which the owner has allowed this very definition of a page tool, if they have. */
export function pageToolRule(
  settings: Settings,
  origin: URL,
  { name, hash }: { name: string; hash: string },
): string | undefined {
  const [site] =
    Object.entries(settings.page_tools).find(([site, tools]) => matchesOrigin(site, origin) && tools[name] === hash) ??
    [];
  return site && `page_tools.${site}.${name}`;
}

/** The list that shuts an origin out, if one does. */
export function blockingList(settings: Settings, origin: URL): 'blocked_origins' | 'allowed_origins' | undefined {
  if (isListed(settings.blocked_origins, origin)) return 'blocked_origins';
  if (settings.allowed_origins.length > 0 && !isListed(settings.allowed_origins, origin)) return 'allowed_origins';
  return undefined;
}

export function isListed(sites: string[], origin: URL): boolean {
  return sites.some((site) => matchesOrigin(site, origin));
}
