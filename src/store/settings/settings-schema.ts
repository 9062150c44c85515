import { z } from 'zod';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { ENGINE_NAMES } from '../../common/engines.ts';
import { PERMISSIONS, RULINGS } from '../../common/permissions.ts';
import { capabilitiesSchema } from './capabilities.ts';
import { isSiteList, isSiteTable, loginHostsSchema, siteListSchema, siteTableSchema } from './site-settings.ts';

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
const rulings = z.partialRecord(z.enum(PERMISSIONS), oneOf(RULINGS), `takes only ${PERMISSIONS.join(', ')}`);
const PAIR_PROBLEM = 'takes pairs of domains such as "mail.example > shop.example"';
const sitePair = z
  .string(PAIR_PROBLEM)
  .trim()
  .toLowerCase()
  .regex(/^[\w.:[\]-]+\s*>\s*[\w.:[\]-]+$/, PAIR_PROBLEM)
  .transform((pair) => pair.replace(/\s*>\s*/, ' > '));
type Rulings = z.infer<typeof rulings>;

function stricterOf(earlier: Rulings, later: Rulings): Rulings {
  const merged = { ...earlier, ...later };
  for (const permission of PERMISSIONS) {
    const strictest = RULINGS.findLast((ruling) => ruling === earlier[permission] || ruling === later[permission]);
    if (strictest) merged[permission] = strictest;
  }
  return merged;
}

export const settingsSchema = z.strictObject({
  version: z.literal(SETTINGS_VERSION, 'must be the number 1').default(SETTINGS_VERSION),
  port: whole(0, 65_535).default(8833),
  engine: oneOf(ENGINE_NAMES).default(process.platform === 'darwin' ? 'safari' : 'webkitgtk'),
  headless: flag,
  safari_focus: oneOf(['never', 'when-needed']).default('never'),
  lazy: flag,
  ephemeral: flag,
  login_groups: siteTableSchema('login_groups', loginHostsSchema, (earlier, later) => [
    ...new Set([...earlier, ...later]),
  ]),
  tools: oneOf(['core', 'all']).default('all'),
  rotate_token: flag,
  driver_path: z.string('must be a path').optional(),
  gjs_path: z.string('must be a path').optional(),
  webdriver_url: webUrl.optional(),
  max_profiles: whole(1, 100).default(16),
  /** A little longer than a Selenium Grid keeps a request in its queue by default. */
  grid_wait_ms: whole(100, 590_000).default(310_000),
  capabilities: capabilitiesSchema,
  search_url: webUrl.refine((text) => text.includes('%s'), 'must hold %s').default('https://duckduckgo.com/?q=%s'),
  accept_insecure_certs: flag,
  download_proxy: webUrl.optional(),
  download_proxy_bypass: siteListSchema('download_proxy_bypass'),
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
  sites: siteTableSchema('sites', rulings, stricterOf),
  page_tools: siteTableSchema(
    'page_tools',
    z.record(z.string(), z.string('must be a hash'), 'takes the hashes of tools by name'),
    (earlier, later) => ({ ...later, ...earlier }),
  ),
  site_pairs: z.array(sitePair, 'must be a list of pairs such as "mail.example > shop.example"').default([]),
  sensitive_sites: siteListSchema('sensitive_sites'),
  blocked_origins: siteListSchema('blocked_origins'),
  allowed_origins: siteListSchema('allowed_origins'),
});

export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = Exclude<keyof Settings, 'version'>;
export const SETTING_NAMES = Object.keys(settingsSchema.shape).filter((name) => name !== 'version') as SettingName[];
export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

/** Whether a running daemon follows a change. It reads the others when it starts. */
export function appliesAtOnce(name: SettingName): boolean {
  return /^(allow|permissions|sites|site_pairs|sensitive_sites|blocked_origins|allowed_origins|page_tools|elicitation|approval_.*|safari_focus|search_url|login_groups|download_proxy.*)$/.test(
    name,
  );
}

/** Turns a flag's, a variable's or `config set`'s text into the type that the setting takes. */
export function valueFromText(name: SettingName, text: string): unknown {
  const example = DEFAULT_SETTINGS[name];
  if (typeof example === 'number') return /^\d+$/.test(text.trim()) ? Number(text) : text;
  if (typeof example === 'boolean')
    return /^(true|1|yes)$/i.test(text) || (/^(false|0|no)$/i.test(text) ? false : text);
  if (typeof example !== 'object') return text;
  try {
    if (/^\s*[[{]/.test(text)) return JSON.parse(text);
  } catch {
    // "[::1]" starts like JSON and is a site.
  }
  if (name === 'site_pairs') return text.split(/[,;\n]/).filter((pair) => pair.trim());
  // An address may hold commas, so sites are split where they are read.
  return isSiteList(name) || isSiteTable(name) ? text : text.split(/[\s,;]+/).filter(Boolean);
}

export function describeProblem(error: z.ZodError): string {
  const [issue] = error.issues;
  if (issue?.code === 'unrecognized_keys') {
    const known = issue.path.length > 0 ? PERMISSIONS : SETTING_NAMES;
    return `"${[...issue.path, issue.keys[0]].join('.')}" is unknown (there are: ${known.join(', ')})`;
  }
  return issue?.path.length ? `"${issue.path.join('.')}" ${issue.message}` : 'it must hold one JSON object';
}
