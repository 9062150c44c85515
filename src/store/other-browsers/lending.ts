/** Takes the login of the sites that the owner names from their everyday browser. */

import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseUrl } from '../../common/address.ts';
import { SetupError, UsageError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { BrowserName, Lender, OtherBrowser } from '../../protocol/owner/lending.ts';
import { BROWSER_LABELS } from '../../protocol/owner/lending.ts';
import type { Skipped } from '../logins/login-collector.ts';
import { LoginCollector } from '../logins/login-collector.ts';
import type { LoginData } from '../logins/login-format.ts';
import { mayHoldLogin } from '../logins/login-signs.ts';
import { isPublicSuffix, registrableDomain } from '../logins/registrable-domain.ts';
import type { BrowserProfile, BrowserStore, InstalledBrowser } from './browser-store.ts';
import { installedChromiums } from './chromium.ts';
import { installedFirefox } from './firefox.ts';
import { installedSafari } from './safari.ts';

/** Chromium writes new cookies after 30 s, and Firefox those of a session after 15. */
const WRITE_DELAY_MS = 33_000;
const LOOK_EVERY_MS = 1000;
const MAX_TRACE_BYTES = 32_000_000;
const MAX_OFFERED = 5;

export interface Loan extends LoginData {
  lentFrom: Lender;
  skipped: Skipped[];
  /** Other sites that signing in went through there. Nothing of theirs has been read. */
  signsInThrough: string[];
}

export function installedBrowsers(): InstalledBrowser[] {
  return [...installedChromiums(), ...installedFirefox(), ...installedSafari()];
}

export function listBrowsers(): OtherBrowser[] {
  return installedBrowsers().map(({ browser, profiles }) => ({ browser, name: BROWSER_LABELS[browser], profiles }));
}

export async function borrowLogin(
  { browser, browserProfile, domains }: Lender,
  onWait?: (message: string) => void,
): Promise<Loan> {
  const tooWide = domains.find(isPublicSuffix);
  if (tooWide) throw new UsageError(`"${tooWide}" is the ending of many sites; name one, such as example.${tooWide}.`);
  const { store, profiles } = installed(browser);
  const label = BROWSER_LABELS[browser];
  const { name, folder } = profileNamed(label, profiles, browserProfile);
  const read = async () => {
    const collector = new LoginCollector(domains);
    await store.read(folder, collector);
    return { ...collector, cookies: [...collector.cookies.values()].map(({ cookie }) => cookie) };
  };
  let found = await read();
  const writtenBy = lastTraceOf(domains, store.traces?.(folder) ?? []) + WRITE_DELAY_MS;
  const isUnwritten = () => !found.cookies.some(mayHoldLogin) && Date.now() < writtenBy;
  if (isUnwritten()) onWait?.(`Waiting for ${label} to write its newest cookies, which takes up to half a minute.`);
  while (isUnwritten()) found = await sleep(LOOK_EVERY_MS).then(read);
  const { cookies, storage, skipped } = found;
  const lacks = (domain: string) => {
    const own = new LoginCollector([domain]);
    return ![...cookies.map((each) => each.domain), ...storage.map(({ origin }) => new URL(origin).hostname)].some(
      (host) => own.isWanted(host),
    );
  };
  if (domains.some(lacks)) {
    const others = profiles.filter((each) => each.folder !== folder).map((each) => each.name);
    const elsewhere = others.length > 0 ? ` Or choose another of its profiles: ${others.join(', ')}.` : '';
    const why = [...new Set(skipped.map(({ reason }) => reason))].join('; ');
    throw new SetupError(
      `${label} has no login for ${domains.filter(lacks).join(', ')} in the profile ${name}${why && ` (left out: ${why})`}, so nothing was imported. Sign in there, in a window that is not private, and try again in half a minute.${elsewhere}`,
    );
  }
  const lentFrom = { browser, browserProfile: basename(folder), domains };
  return { cookies, storage, skipped, lentFrom, signsInThrough: providersOf(domains, store, folder) };
}

function installed(browser: BrowserName): InstalledBrowser {
  const all = installedBrowsers();
  const found = all.find((each) => each.browser === browser);
  if (found) return found;
  const others =
    all.length > 0 ? `Those found are ${all.map((each) => each.browser).join(', ')}` : 'Nor was any other browser';
  throw new SetupError(`No profile of ${BROWSER_LABELS[browser]} was found; open it once. ${others}.`);
}

function profileNamed(label: string, profiles: BrowserProfile[], wanted: string | undefined): BrowserProfile {
  const named = (nameOf: (profile: BrowserProfile) => string) =>
    profiles.filter((each) => nameOf(each).toLowerCase() === wanted?.trim().toLowerCase());
  const [byFolder] = wanted === undefined ? profiles : named(({ folder }) => basename(folder));
  const [found, rival] = byFolder ? [byFolder] : named(({ name }) => name);
  if (found && !rival) return found;
  const choices = profiles.map(({ name, folder }) => `${name} (${basename(folder)})`).join(', ');
  throw new SetupError(
    `${label} has ${found ? 'several profiles' : 'no profile'} named "${clip(String(wanted), 60)}". Give one of these, or its folder's name: ${choices}.`,
  );
}

/** When a file that names one of the sites last changed, if that was a moment ago. */
function lastTraceOf(domains: string[], files: string[]): number {
  const times = files.flatMap((file) => {
    const { mtimeMs = 0, size = 0 } = statSync(file, { throwIfNoEntry: false }) ?? {};
    const bytes = Date.now() - mtimeMs < WRITE_DELAY_MS && size < MAX_TRACE_BYTES ? readFileSync(file) : undefined;
    return domains.some((domain) => bytes?.includes(domain)) ? Math.min(mtimeMs, Date.now()) : [];
  });
  return Math.max(0, ...times);
}

/** A provider is a site that these have redirected to, and that has redirected back. */
function providersOf(domains: string[], store: BrowserStore, folder: string): string[] {
  const own = domains.map(registrableDomain);
  const siteIn = (address: string) => registrableDomain(parseUrl(address)?.hostname ?? '');
  try {
    const steps = (store.redirects?.(folder) ?? []).map(({ source, target }) => ({
      from: siteIn(source),
      to: siteIn(target),
    }));
    const left = new Set(steps.filter(({ from }) => own.includes(from)).map(({ to }) => to));
    const back = steps.filter(({ from, to }) => own.includes(to) && !own.includes(from) && left.has(from));
    return [...new Set(back.map(({ from }) => from))].filter(Boolean).slice(0, MAX_OFFERED);
  } catch {
    // A browser may keep no history, and the login is whole without it.
    return [];
  }
}
