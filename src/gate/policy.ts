import { parseUrl } from '../common/address.ts';
import { matchesOrigin, specificity } from '../common/origin-pattern.ts';
import { DEFAULT_RULINGS, PERMISSIONS, type Permission, RULINGS, type Ruling } from '../common/permissions.ts';
import type { Settings } from '../store/settings-schema.ts';

export interface Rule {
  ruling: Ruling;
  /** The key in the settings that decided. */
  setting: string;
}

/** The most specific site rule wins, then `--allow`, then the general rule. */
export function ruleFor(settings: Settings, permission: Permission, origin: URL | undefined): Rule {
  const [siteRule] = Object.entries(settings.sites)
    .filter(([site]) => origin && matchesOrigin(site, origin))
    .sort(([a], [b]) => specificity(b) - specificity(a))
    .flatMap(([site, { [permission]: ruling }]) => (ruling ? { ruling, setting: `sites.${site}.${permission}` } : []));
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

/** Whether a change of settings lets an agent do anything that it could not do before. */
export function loosens(before: Settings, after: Settings): boolean {
  const dropsAny = (from: string[], to: string[]) => from.some((site) => !to.includes(site));
  const widensAllowList =
    before.allowed_origins.length > 0 &&
    (after.allowed_origins.length === 0 || dropsAny(after.allowed_origins, before.allowed_origins));
  if (widensAllowList || (after.accept_insecure_certs && !before.accept_insecure_certs)) return true;
  if (after.elicitation && !before.elicitation) return true;
  const isNewTool = ([site, tools]: [string, Record<string, string>]) =>
    Object.entries(tools).some(([name, hash]) => before.page_tools[site]?.[name] !== hash);
  if (Object.entries(after.page_tools).some(isNewTool)) return true;
  if (dropsAny(before.blocked_origins, after.blocked_origins)) return true;
  if (dropsAny(before.sensitive_sites, after.sensitive_sites)) return true;

  const origins = Object.keys({ ...before.sites, ...after.sites }).flatMap(exampleOrigins);
  const strictness = (settings: Settings, permission: Permission, origin: URL | undefined) =>
    RULINGS.indexOf(ruleFor(settings, permission, origin).ruling);
  return [undefined, ...origins].some((origin) =>
    PERMISSIONS.some((permission) => strictness(after, permission, origin) < strictness(before, permission, origin)),
  );
}

function exampleOrigins(site: string): URL[] {
  const host = site
    .trim()
    .replace(/^https?:\/\//i, '')
    .replace('*.', '');
  return ['http://', 'https://', 'http://a.', 'https://a.'].flatMap((prefix) => parseUrl(prefix + host) ?? []);
}
