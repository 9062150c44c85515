/** `cookies import`, `cookies list` and `cookies forget`. */

import { statSync } from 'node:fs';
import { webAddressIn } from '../common/address.ts';
import { SetupError, UsageError } from '../common/errors.ts';
import { readSites } from '../common/site-list.ts';
import { clip, plural } from '../common/text.ts';
import type { LoginSummary } from '../protocol/owner/command-line-api.ts';
import { readText } from '../store/disk/files.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { withBrowsersStorage } from '../store/logins/browsers-storage.ts';
import { type CookieFile, parseCookieFile } from '../store/logins/cookie-files.ts';
import { registrableDomain } from '../store/logins/registrable-domain.ts';
import { EPHEMERAL_MESSAGE, SavedLogins } from '../store/logins/saved-logins.ts';
import { forgetAtNextStart } from '../store/profiles/profile.ts';
import { openSecrets } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { expandHome } from '../system/home.ts';
import { askOrDoAlone } from './daemon-client.ts';
import { complain, print, printJson } from './terminal.ts';

const MAX_FILE_BYTES = 32_000_000;
/** Under the daemon's limit for a request. */
const MAX_IMPORT_BYTES = 8_000_000;
const MAX_NAMED = 8;

export async function importFile(path: string, options: { domain?: string[]; json?: boolean }): Promise<void> {
  const domains = (options.domain ?? []).flatMap(hostsIn);
  const { format, cookies, storage, skipped } = parseCookieFile(readExport(expandHome(path)), domains);
  if (cookies.length + storage.length === 0) {
    const fix = domains.length > 0 ? 'Check --domain, or export it again' : 'Export it again';
    const cause = `Nothing was imported: ${path} holds no cookie or storage to take. ${fix} while signed in.`;
    throw new SetupError([cause, ...describeSkipped(skipped)].join('\n'));
  }
  const data = { cookies, storage };
  if (Buffer.byteLength(JSON.stringify(data)) > MAX_IMPORT_BYTES)
    throw new SetupError('Nothing was imported: the logins come to over 8 MB. Choose sites with --domain.');
  await withLogins('importLogins', data, (logins) => logins.import(data));

  const hosts = [...cookies.map(({ domain }) => domain), ...storage.map(({ origin }) => new URL(origin).hostname)];
  const sites = [...new Set(hosts.map(registrableDomain))].sort();
  const storageItems = storage.reduce((count, { items }) => count + items.length, 0);
  if (options.json) return printJson({ format, cookies: cookies.length, storageItems, sites, skipped });
  const items = storageItems > 0 ? ` and ${plural(storageItems, 'localStorage item')}` : '';
  print(`Imported ${plural(cookies.length, 'cookie')}${items} from a ${format}, for ${listBriefly(sites)}.`);
  for (const line of describeSkipped(skipped)) print(line);
}

export async function list(options: { json?: boolean }): Promise<void> {
  const logins = await withLogins<LoginSummary[]>('listLogins', {}, (saved) =>
    withBrowsersStorage(saved.list(), resolvePaths()),
  );
  if (options.json) return printJson(logins);
  if (logins.length === 0) print('No logins are saved.');
  const width = Math.max(...logins.map(({ site }) => site.length));
  for (const { site, hosts, cookies, storageItems, unencryptedItems: plain = 0, savedAt } of logins) {
    const contents = `${plural(cookies, 'cookie')}, ${plural(storageItems + plain, 'localStorage item')}${plain ? ' (not encrypted)' : ''}`;
    print(`${site.padEnd(width)}  ${savedAt}  ${contents} on ${listBriefly(hosts)}`);
  }
}

export async function forget(name: string): Promise<void> {
  const site = registrableDomain(hostIn(name));
  const offline = (saved: SavedLogins) => {
    const hasStorage = withBrowsersStorage([], resolvePaths()).some((login) => login.site === site);
    forgetAtNextStart(resolvePaths(), site);
    return saved.forget(site) || hasStorage;
  };
  if (!(await withLogins('forgetLogin', { site }, offline)))
    throw new SetupError(`No login is saved for ${site}; "mcp-browser cookies list" shows the sites.`);
  print(`The login for ${site} is forgotten.`);
}

function withLogins<Result>(
  route: 'importLogins' | 'listLogins' | 'forgetLogin',
  body: object,
  offline: (logins: SavedLogins) => Result,
): Promise<Result> {
  const paths = resolvePaths();
  return askOrDoAlone(paths, route, body, () => {
    if (new SettingsSource(paths).current().ephemeral) throw new SetupError(EPHEMERAL_MESSAGE);
    return offline(new SavedLogins(complain).storeIn(paths, openSecrets(paths)));
  });
}

function readExport(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) throw new SetupError(`There is no file ${path}; check its name.`);
  if (!stat.isFile()) throw new SetupError(`${path} is not a file; give the exported file itself.`);
  if (stat.size > MAX_FILE_BYTES) throw new SetupError(`${path} is over 32 MB; export fewer sites.`);
  return readText(path) ?? '';
}

function hostsIn(text: string): string[] {
  const { sites, refused } = readSites(text, 'loads');
  if (refused[0] || sites.length === 0) throw notADomain(refused[0]?.entry ?? text);
  return sites.map(hostIn);
}

function notADomain(text: string): UsageError {
  return new UsageError(`"${clip(text, 100)}" is not a domain; give one such as example.com.`);
}

function hostIn(text: string): string {
  const host = webAddressIn(text)?.hostname;
  if (!host) throw notADomain(text);
  return host;
}

function describeSkipped(skipped: CookieFile['skipped']): string[] {
  return [...new Set(skipped.map(({ reason }) => reason))].map((reason) => {
    const places = skipped.filter((each) => each.reason === reason).map(({ where }) => where);
    return `Skipped ${listBriefly(places)}: ${reason}.`;
  });
}

function listBriefly(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
