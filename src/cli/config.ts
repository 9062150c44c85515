import { SetupError, UsageError } from '../common/errors.ts';
import { DEFAULT_RULINGS } from '../common/permissions.ts';
import { canLoosen, loosens } from '../gate/loosening.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { maskCapabilities } from '../store/settings/capabilities.ts';
import { SettingsSource, variableFor } from '../store/settings/settings.ts';
import { editSettings } from '../store/settings/settings-edit.ts';
import { SettingsFile } from '../store/settings/settings-file.ts';
import { appliesAtOnce, SETTING_NAMES, type SettingName, valueFromText } from '../store/settings/settings-schema.ts';
import { isSiteTable, sitesOfKey } from '../store/settings/site-settings.ts';
import { isHttpCredentialsKey, listHttpCredentials, setHttpCredentials } from './http-credentials.ts';
import { confirm, print, printJson } from './terminal.ts';

export function get(key: string | undefined, options: { json?: boolean }): void {
  if (isHttpCredentialsKey(key)) {
    listHttpCredentials();
    return;
  }
  const settings = new SettingsSource(resolvePaths()).current();
  const all = {
    ...settings,
    permissions: { ...DEFAULT_RULINGS, ...settings.permissions },
    capabilities: maskCapabilities(settings.capabilities),
  };
  const [name, ...rest] = key === undefined ? [] : parseKey(key);
  if (name === 'permissions' && rest[0] && !(rest[0] in DEFAULT_RULINGS)) {
    throw new UsageError(`There is no permission "${rest[0]}"; there are: ${Object.keys(DEFAULT_RULINGS).join(', ')}.`);
  }
  if (name && isSiteTable(name) && rest[0]) rest[0] = sitesOfKey(name, rest[0]).join() || rest[0];
  const value = name ? rest.reduce<unknown>((outer, part) => Object(outer)[part], all[name]) : all;
  if (options.json || typeof value === 'object') printJson(value ?? null);
  else print(String(value ?? ''));
}

/** Undefined removes the setting. */
export async function set(key: string, text: string | undefined, options: { yes?: boolean }): Promise<void> {
  if (isHttpCredentialsKey(key)) return setHttpCredentials(key, text);
  const paths = resolvePaths();
  const path = parseKey(key);
  const [name] = path;
  const isRuling = path.length > 1 && name !== 'login_groups';
  const value = text === undefined || (isRuling && !text.startsWith('{')) ? text : valueFromText(name, text);

  const file = new SettingsFile(paths);
  const { before, after } = editSettings(file, path, value);
  // What a broken file meant is unknown, so any change to its policy may loosen it.
  if (before ? loosens(before, after) : canLoosen(name))
    await demandConsent(`Changing ${key} gives agents more freedom`, options);
  // Prepared again, since the file may have changed while the question stood.
  editSettings(file, path, value).save();
  const later = !appliesAtOnce(name) && findDaemon(paths.daemonRecord) ? ' It applies from the next start.' : '';
  print(`${key} is ${text === undefined ? 'back at its default' : 'set'}.${later}`);
  if (process.env[variableFor(name)]) print(`${variableFor(name)} is set here, and beats the file.`);
}

export async function reset(options: { yes?: boolean }): Promise<void> {
  const paths = resolvePaths();
  await demandConsent('Going back to the defaults lifts all your rules', options);
  const aside = new SettingsFile(paths).reset();
  print(`All settings are back at their defaults.${aside ? ` The earlier ones are in ${aside}` : ''}`);
  if (findDaemon(paths.daemonRecord)) print('Its rules apply at once, and the other settings from the next start.');
}

async function demandConsent(effect: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new SetupError(`${effect}; run this in a terminal, or add --yes.`);
  if (!(await confirm(`${effect}. Go on?`))) throw new SetupError('Nothing was changed.');
}

/** `port`, `permissions.eval` or `sites.example.com.eval`. A site has dots of its own. */
function parseKey(key: string): [SettingName, ...string[]] {
  const [first = '', ...rest] = key.split('.');
  const name = SETTING_NAMES.find((each) => each === first.replaceAll('-', '_'));
  if (!name || (rest.length > 0 && !['permissions', 'sites', 'page_tools', 'login_groups'].includes(name))) {
    throw new UsageError(`There is no setting "${key}"; there are: ${SETTING_NAMES.join(', ')}, http_credentials.`);
  }
  const last = rest.at(-1) ?? '';
  if (name === 'sites' && last in DEFAULT_RULINGS) return [name, rest.slice(0, -1).join('.'), last];
  return rest.length > 0 ? [name, rest.join('.')] : [name];
}
