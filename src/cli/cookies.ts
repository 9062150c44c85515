/** The `cookies` commands. */

import { statSync } from 'node:fs';
import { webAddressIn } from '../common/address.ts';
import { SetupError, UsageError } from '../common/errors.ts';
import { readSites } from '../common/site-list.ts';
import { clip, plural } from '../common/text.ts';
import type { Lender } from '../protocol/owner/lending.ts';
import { BROWSER_LABELS, BROWSER_NAMES } from '../protocol/owner/lending.ts';
import { readText } from '../store/disk/files.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import type { OwnersLogins } from '../store/logins/closed-logins.ts';
import { closedLogins, listLogins, pathsOfAdded } from '../store/logins/closed-logins.ts';
import { parseCookieFile } from '../store/logins/cookie-files.ts';
import type { Skipped } from '../store/logins/login-collector.ts';
import type { ImportedLogins } from '../store/logins/login-format.ts';
import { registrableDomain } from '../store/logins/registrable-domain.ts';
import { EPHEMERAL_MESSAGE } from '../store/logins/saved-logins.ts';
import { openSecrets } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { expandHome } from '../system/home.ts';
import { askOrDoAlone } from './daemon-client.ts';
import { complain, confirm, print, printJson } from './terminal.ts';

const MAX_FILE_BYTES = 32_000_000;
/** Under the daemon's limit for a request. */
const MAX_IMPORT_BYTES = 8_000_000;
const MAX_NAMED = 8;

interface Options {
  profile?: string;
  json?: boolean;
}

interface ImportOptions extends Options {
  domain?: string[];
  from?: string;
  browserProfile?: string;
  yes?: boolean;
}

export async function importLogins(path: string | undefined, options: ImportOptions): Promise<void> {
  const domains = [...new Set((options.domain ?? []).flatMap(hostsIn))];
  if (path !== undefined && options.from === undefined && options.browserProfile === undefined)
    return importFile(path, domains, options);
  if (path !== undefined || options.from === undefined)
    throw new UsageError('Give either a file, or --from and a browser.');
  const browser = BROWSER_NAMES.find((name) => name === options.from?.trim().toLowerCase());
  if (!browser) throw new UsageError(`--from takes ${BROWSER_NAMES.join(', ')}.`);
  if (domains.length === 0) throw new UsageError('--from needs --domain: name each site whose login you lend.');
  pathsOfAdded(resolvePaths(), options.profile);
  if (!options.yes && !process.stdin.isTTY)
    throw new SetupError('Lending a login is for the owner; run this in a terminal, or add --yes.');
  const question = `Let agents use your ${BROWSER_LABELS[browser]} login for ${domains.join(', ')}?`;
  if (!options.yes && !(await confirm(question))) throw new SetupError('Nothing was imported.');
  await lend({ browser, browserProfile: options.browserProfile, domains }, options);
}

async function lend(lender: Lender, options: ImportOptions): Promise<void> {
  const loan = await (await import('../store/other-browsers/lending.ts')).borrowLogin(lender, complain);
  const { signsInThrough } = loan;
  await store(loan, BROWSER_LABELS[lender.browser], options, { browser: lender.browser, signsInThrough });
  for (const site of options.json ? [] : signsInThrough) {
    // Only the owner names a site, so --yes does not stretch to this one.
    if (options.yes) print(`It signs in through ${site}. To lend that login too, add: --domain ${site}`);
    else if (await confirm(`It signs in through ${site}. Lend that login too?`))
      await lend({ ...lender, domains: [site] }, { ...options, yes: true });
  }
}

async function importFile(path: string, domains: string[], options: Options): Promise<void> {
  const file = parseCookieFile(readExport(expandHome(path)), domains);
  if (file.cookies.length + file.storage.length === 0) {
    const fix = domains.length > 0 ? 'Check --domain, or export it again' : 'Export it again';
    const cause = `Nothing was imported: ${path} holds no cookie or storage to take. ${fix} while signed in.`;
    throw new SetupError([cause, ...describeSkipped(file.skipped)].join('\n'));
  }
  await store(file, `a ${file.format}`, options, { format: file.format });
}

async function store(
  { cookies, storage, lentFrom, skipped }: ImportedLogins & { skipped: Skipped[] },
  source: string,
  { profile, json }: Options,
  facts: object,
): Promise<void> {
  const data = { cookies, storage, lentFrom };
  if (Buffer.byteLength(JSON.stringify(data)) > MAX_IMPORT_BYTES)
    throw new SetupError('Nothing was imported: the logins come to over 8 MB. Choose sites with --domain.');
  await askOrDoAlone(resolvePaths(), 'importLogins', { ...data, profile }, () => closed(profile).import(data));
  const hosts = [...cookies.map(({ domain }) => domain), ...storage.map(({ origin }) => new URL(origin).hostname)];
  const sites = [...new Set(hosts.map(registrableDomain))].sort();
  const storageItems = storage.reduce((count, { items }) => count + items.length, 0);
  if (json) return printJson({ ...facts, cookies: cookies.length, storageItems, sites, skipped });
  const items = storageItems > 0 ? ` and ${plural(storageItems, 'localStorage item')}` : '';
  print(`Imported ${plural(cookies.length, 'cookie')}${items} from ${source}, for ${listBriefly(sites)}.`);
  for (const line of describeSkipped(skipped)) print(line);
}

export async function browsers(options: Options): Promise<void> {
  const all = (await import('../store/other-browsers/lending.ts')).listBrowsers();
  if (options.json) return printJson(all);
  if (all.length === 0) print('No other browser was found.');
  for (const { browser, profiles } of all)
    print(`${browser.padEnd(8)}  ${profiles.map(({ name }) => name).join(', ')}`);
}

export async function list(options: Options): Promise<void> {
  const paths = resolvePaths();
  const logins = await askOrDoAlone(paths, 'listLogins', { profile: options.profile }, () =>
    listLogins(paths, options.profile, (name, list) => list(closed(name))),
  );
  if (options.json) return printJson(logins);
  if (logins.length === 0) print('No logins are saved.');
  const width = Math.max(...logins.map(({ site }) => site.length));
  for (const {
    site,
    hosts,
    cookies,
    storageItems,
    unencryptedItems: plain = 0,
    savedAt,
    signedIn,
    profile,
  } of logins) {
    const contents = `${plural(cookies, 'cookie')}, ${plural(storageItems + plain, 'localStorage item')}${plain ? ' (not encrypted)' : ''}`;
    print(
      `${site.padEnd(width)}  ${savedAt}  ${contents} on ${listBriefly(hosts) || site}${signedIn ? ', signed in' : ''}${profile ? `, in the profile ${profile}` : ''}`,
    );
  }
}

export async function forget(name: string, { profile }: Options): Promise<void> {
  const site = registrableDomain(hostIn(name));
  if (!(await askOrDoAlone(resolvePaths(), 'forgetLogin', { site, profile }, () => closed(profile).forget(site))))
    throw new SetupError(`No login is saved for ${site}; "mcp-browser cookies list" shows the sites.`);
  print(`The login for ${site} is forgotten.`);
}

function closed(profile: string | undefined): OwnersLogins {
  const paths = resolvePaths();
  if (new SettingsSource(paths).current().ephemeral) throw new SetupError(EPHEMERAL_MESSAGE);
  return closedLogins(pathsOfAdded(paths, profile), openSecrets(paths), complain);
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

function describeSkipped(skipped: Skipped[]): string[] {
  return [...new Set(skipped.map(({ reason }) => reason))].map((reason) => {
    const places = skipped.filter((each) => each.reason === reason).map(({ where }) => where);
    return `Skipped ${listBriefly(places)}: ${reason}.`;
  });
}

function listBriefly(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
