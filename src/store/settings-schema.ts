import { z } from 'zod';
import { isWebUrl, parseUrl, webAddressIn } from '../common/address.ts';
import { ENGINE_NAMES } from '../common/engines.ts';
import { parseOriginPattern } from '../common/origin-pattern.ts';
import { PERMISSIONS, RULINGS } from '../common/permissions.ts';

export const SETTINGS_VERSION = 1;

const oneOf = <const Values extends readonly string[]>(values: Values) =>
  z.enum(values, `must be one of ${values.join(', ')}`);
const flag = z.boolean('must be true or false').default(false);
const whole = (min: number, max: number) => {
  const problem = `must be a whole number from ${min} to ${max}`;
  return z.int(problem).min(min, problem).max(max, problem);
};
const webUrl = z.string('must be a URL').refine((text) => {
  const url = parseUrl(text);
  return url !== undefined && isWebUrl(url);
}, 'must be an http or https URL');
const site = z.string().refine(parseOriginPattern, 'must be a site such as example.com or https://example.com:8443');
const host = z.string().refine(webAddressIn, 'must be a host such as sso.example.com, or an http or https URL');
const siteList = z.array(site, 'must be a list of sites').default([]);
const rulings = z.partialRecord(z.enum(PERMISSIONS), oneOf(RULINGS), `takes only ${PERMISSIONS.join(', ')}`);

export const settingsSchema = z.strictObject({
  version: z.literal(SETTINGS_VERSION, 'must be the number 1').default(SETTINGS_VERSION),
  port: whole(0, 65_535).default(8833),
  engine: oneOf(ENGINE_NAMES).default(process.platform === 'darwin' ? 'safari' : 'webkitgtk'),
  headless: flag,
  lazy: flag,
  ephemeral: flag,
  login_groups: z
    .record(
      host,
      z.array(host, 'must be a list of hosts').max(16, 'takes 16 hosts at most'),
      'takes sites such as example.com as its keys',
    )
    .default({}),
  tools: oneOf(['core', 'all']).default('all'),
  rotate_token: flag,
  driver_path: z.string('must be a path').optional(),
  gjs_path: z.string('must be a path').optional(),
  webdriver_url: webUrl.optional(),
  search_url: webUrl.refine((text) => text.includes('%s'), 'must hold %s').default('https://duckduckgo.com/?q=%s'),
  accept_insecure_certs: flag,
  download_proxy: webUrl.optional(),
  download_proxy_bypass: siteList,
  idle_ms: whole(0, 604_800_000).default(600_000),
  call_wait_ms: whole(100, 48_000).default(45_000),
  approval_wait_ms: whole(0, 48_000).default(40_000),
  approval_life_ms: whole(100, 300_000).default(300_000),
  native_prompt: z.boolean('must be true or false').default(true),
  elicitation: flag,
  command_timeout_ms: whole(500, 40_000).default(15_000),
  session_idle_ms: whole(100, 86_400_000).default(1_800_000),
  log_max_bytes: whole(1000, 1_000_000_000).default(10_000_000),
  allow: z.array(oneOf(PERMISSIONS), 'must be a list of permissions').default([]),
  permissions: rulings.default({}),
  sites: z.record(site, rulings, 'takes sites such as example.com as its keys').default({}),
  page_tools: z
    .record(
      site,
      z.record(z.string(), z.string()),
      'takes sites as its keys, and under each the hashes of tools by name',
    )
    .default({}),
  sensitive_sites: siteList,
  blocked_origins: siteList,
  allowed_origins: siteList,
});

export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;
export const SETTING_NAMES = Object.keys(settingsSchema.shape).filter((name) => name !== 'version') as SettingName[];

/** Turns a flag's, a variable's or `config set`'s text into the type that the setting takes. */
export function valueFromText(name: SettingName, text: string): unknown {
  const example = settingsSchema.shape[name].safeParse(undefined).data;
  if (typeof example === 'number') return /^\d+$/.test(text.trim()) ? Number(text) : text;
  if (typeof example === 'boolean')
    return /^(true|1|yes)$/i.test(text) || (/^(false|0|no)$/i.test(text) ? false : text);
  if (typeof example !== 'object') return text;
  try {
    if (/^\s*[[{]/.test(text)) return JSON.parse(text);
  } catch {
    // "[::1]" starts like JSON and is a site.
  }
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function describeProblem(error: z.ZodError): string {
  const [issue] = error.issues;
  if (issue?.code === 'unrecognized_keys') {
    const known = issue.path.length > 0 ? PERMISSIONS : SETTING_NAMES;
    return `"${[...issue.path, issue.keys[0]].join('.')}" is unknown (there are: ${known.join(', ')})`;
  }
  return issue?.path.length ? `"${issue.path.join('.')}" ${issue.message}` : 'it must hold one JSON object';
}
