/** Whether, and how, each setting can give agents more freedom. */
import { isDeepStrictEqual } from 'node:util';
import { parseUrl } from '../common/address.ts';
import { PERMISSIONS, type Permission, RULINGS } from '../common/permissions.ts';
import { maskAddress } from '../common/redact.ts';
import type { LooseSetting } from '../protocol/owner/command-line-api.ts';
import type { SettingsSource } from '../store/settings/settings.ts';
import { DEFAULT_SETTINGS, SETTING_NAMES, type SettingName, type Settings } from '../store/settings/settings-schema.ts';
import { ruleFor } from './policy.ts';

interface Loosening<Value> {
  /** What the looser value does, for the owner to read. */
  how: string;
  /** It is easily forgotten, and decides which programs run or who sees the traffic. `status` and `doctor` show it. */
  isReported?: true;
  when(before: Value, after: Value, whole: { before: Settings; after: Settings }): boolean;
}

type SettingRisk<Value> = Loosening<Value> | { harmless: string };

const isTurnedOn = (before: boolean, after: boolean) => after && !before;
const isTurnedOff = (before: boolean, after: boolean) => before && !after;
const isNew = (before: string | undefined, after: string | undefined) => Boolean(after) && after !== before;
const dropsAny = (before: string[], after: string[]) => before.some((site) => !after.includes(site));
const addsAny = (before: string[], after: string[]) => dropsAny(after, before);
const ONLY_TIMING = { harmless: 'It sets a wait, and no wait ends in a yes.' };
/** `allow`, `permissions` and `sites` overrule each other, so they are judged together. */
const RULES: Loosening<unknown> = {
  how: 'a permission is ruled less strictly',
  when: (_before, _after, { before, after }) => loosensRules(before, after),
};

const RISKS: { [Name in SettingName]: SettingRisk<Settings[Name]> } = {
  port: { harmless: 'Every port is on 127.0.0.1, behind the token.' },
  engine: { harmless: 'Every engine stands behind the same gate.' },
  headless: { harmless: 'No rule depends on a window.' },
  safari_focus: {
    how: 'an agent can bring Safari in front of you',
    when: (before, after) => before === 'never' && after !== 'never',
  },
  lazy: ONLY_TIMING,
  ephemeral: { how: 'agents get the saved logins', when: isTurnedOff },
  login_groups: {
    how: 'these hosts are loaded, and their cookies saved',
    isReported: true,
    when: (before, after) => Object.entries(after).some(([site, hosts]) => addsAny(before[site] ?? [], hosts)),
  },
  tools: { how: 'agents get more tools', when: (before, after) => before === 'core' && after === 'all' },
  rotate_token: { how: 'a token outlives its daemon', when: isTurnedOff },
  driver_path: { how: 'this program is run', isReported: true, when: isNew },
  gjs_path: { how: 'this program is run', isReported: true, when: isNew },
  webdriver_url: { how: 'this driver gets the pages and logins', isReported: true, when: isNew },
  capabilities: {
    how: 'the driver may run another program, use a proxy or accept any certificate',
    when: (_before, after) => Object.keys(after).length > 0,
  },
  search_url: { how: 'this site gets what is searched for', isReported: true, when: isNew },
  accept_insecure_certs: { how: 'any server can pose as a site', when: isTurnedOn },
  download_proxy: { how: 'downloads and their cookies pass through it', isReported: true, when: isNew },
  download_proxy_bypass: { how: 'these sites are reached past the proxy', isReported: true, when: addsAny },
  idle_ms: ONLY_TIMING,
  grid_wait_ms: ONLY_TIMING,
  max_profiles: { harmless: 'A new profile starts with no logins, behind the same gate.' },
  call_wait_ms: ONLY_TIMING,
  approval_wait_ms: ONLY_TIMING,
  approval_life_ms: { how: 'an approval can be used for longer', when: (before, after) => after > before },
  native_prompt: { harmless: 'Only the owner can answer it, and an approval that nobody sees expires.' },
  elicitation: { how: 'the holder of the token can approve', when: isTurnedOn },
  command_timeout_ms: ONLY_TIMING,
  session_idle_ms: ONLY_TIMING,
  log_max_bytes: { how: 'the action log forgets sooner', isReported: true, when: (before, after) => after < before },
  allow: RULES,
  permissions: RULES,
  sites: RULES,
  page_tools: {
    how: 'a page tool runs unasked',
    when: (before, after) =>
      Object.entries(after).some(([site, tools]) =>
        Object.entries(tools).some(([name, hash]) => before[site]?.[name] !== hash),
      ),
  },
  site_pairs: { how: 'what an agent has read on one site may go to another', when: addsAny },
  sensitive_sites: { how: 'agents act on a site unasked', when: dropsAny },
  blocked_origins: { how: 'a blocked site opens', when: dropsAny },
  allowed_origins: {
    how: 'more sites open',
    when: (before, after) => before.length > 0 && (after.length === 0 || addsAny(before, after)),
  },
};

export function canLoosen(name: SettingName): boolean {
  return !('harmless' in RISKS[name]);
}

/** Whether a change gives agents more freedom. Every such change takes a terminal, or `--yes`. */
export function loosens(before: Settings, after: Settings): boolean {
  return SETTING_NAMES.some((name) => howLoosened(name, before, after) !== undefined);
}

/** The reported settings that are looser than their default. */
export function looseSettings(settings: Settings, source: SettingsSource, inUse: boolean): LooseSetting[] {
  return SETTING_NAMES.flatMap((name) => {
    const effect = 'isReported' in RISKS[name] ? howLoosened(name, DEFAULT_SETTINGS, settings) : undefined;
    if (effect === undefined) return [];
    const value = typeof settings[name] === 'string' ? maskAddress(settings[name]) : shownAsJson(settings[name]);
    return { name, value, source: source.overriddenBy(name) ?? 'settings.json', effect, inUse };
  });
}

function shownAsJson(value: unknown): string {
  return JSON.stringify(value, (_, inner) => (typeof inner === 'string' ? maskAddress(inner) : inner));
}

function howLoosened<Name extends SettingName>(name: Name, before: Settings, after: Settings): string | undefined {
  const risk: SettingRisk<Settings[Name]> = RISKS[name];
  if ('harmless' in risk || isDeepStrictEqual(before[name], after[name])) return undefined;
  return risk.when(before[name], after[name], { before, after }) ? risk.how : undefined;
}

function loosensRules(before: Settings, after: Settings): boolean {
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
