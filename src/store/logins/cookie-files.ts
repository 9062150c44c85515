/** Reads other programs' exports: a Netscape cookies.txt, a Playwright storage state, or a browser extension's list. No message holds a value. */

import { domainMatch } from 'tough-cookie';
import { z } from 'zod';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { type Cookie, cookieKey, hasExpired } from '../../common/cookie.ts';
import { SetupError } from '../../common/errors.ts';
import { parseJsonc } from '../settings/jsonc.ts';
import { jsonCookie } from './json-cookie.ts';
import { type LoginData, MAX_STORAGE_CHARS } from './login-format.ts';

const MAX_COOKIE_BYTES = 4096;
/** The year 3000, in epoch seconds. */
const LATEST_EXPIRY = 32_503_680_000;
const SECONDS_FROM_1601_TO_1970 = 11_644_473_600;
const NO_SESSION_STORAGE = 'sessionStorage lasts only as long as its tab, and is not kept';
const HTTP_ONLY = /^#HttpOnly_/i;
const TABBED = /^([^\t]+)\t(TRUE|FALSE)\t([^\t]*)\t(TRUE|FALSE)\t([^\t]*)\t([^\t]*)(?:\t([^\t]*))?\t*$/i;
/** A file that was copied through a terminal or a chat has lost its tabs. */
const SPACED = /^(\S+) +(TRUE|FALSE) +(\/\S*) +(TRUE|FALSE) +(-?[\d.]+) +(\S+)(?: +(.*))?$/i;

const storageState = z.object({
  cookies: z.array(z.unknown()).optional(),
  origins: z.array(z.unknown()).optional(),
  sessionStorage: z.unknown().optional(),
});
const stateOrigin = z.object({
  origin: z.string(),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  indexedDB: z.array(z.unknown()).default([]),
  sessionStorage: z.unknown().optional(),
});

export interface CookieFile extends LoginData {
  format: 'Netscape cookies.txt' | 'Playwright storage state' | 'list of cookies';
  /** `where` names the entry, as in `line 7` or `cookie 3`. */
  skipped: { where: string; reason: string }[];
}

/** With `domains`, takes only what is theirs or their subdomains', and the cookies that a parent domain sends them. */
export function parseCookieFile(text: string, domains: string[] = []): CookieFile {
  const reader = new LoginCollector(domains);
  const content = text.replace(/^\uFEFF/, '');
  const isJson = /^\s*(\{|\/[/*]|\[\s*[{\]/])/.test(content);
  if (!isJson) readNetscape(content, reader);
  const format = isJson ? readJson(content, reader) : 'Netscape cookies.txt';
  const { cookies, storage, skipped } = reader;
  return { format, cookies: [...cookies.values()].map(({ cookie }) => cookie), storage, skipped };
}

function readNetscape(text: string, reader: LoginCollector): void {
  let isRecognised = /^\s*#.*HTTP Cookie File/i.test(text);
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const where = `line ${index + 1}`;
    const line = raw.trimStart().replace(HTTP_ONLY, '');
    if (!line || line.startsWith('#')) continue;
    const fields = (TABBED.exec(line.replace(/ *\t */g, '\t')) ?? SPACED.exec(line))?.slice(1);
    if (!fields) {
      reader.skip(where, 'not the seven fields of a cookie');
      continue;
    }
    isRecognised = true;
    const [domain = '', subdomains = '', path = '', secure = '', expiry = '', name = '', value = ''] = fields;
    if (!/^(-?\d+(\.\d+)?)?$/.test(expiry)) {
      reader.skip(where, 'the expiry is not a number of seconds');
      continue;
    }
    reader.addCookie(where, {
      name,
      value: value.trimEnd(),
      domain: /true/i.test(subdomains) ? domain.replace(/^\.?/, '.') : domain,
      path: path || '/',
      secure: /true/i.test(secure),
      httpOnly: HTTP_ONLY.test(raw.trimStart()),
      // The format has no SameSite.
      sameSite: 'Lax',
      expiry: epochSeconds(Number(expiry)),
    });
  }
  if (!isRecognised) throw unknownFormat(text.trim() ? 'no line of it is a cookie' : 'it is empty');
}

function readJson(text: string, reader: LoginCollector): CookieFile['format'] {
  let json: unknown;
  try {
    json = parseJsonc(text);
  } catch (error) {
    // Brackets nested too deeply end in a RangeError.
    const place = error instanceof SyntaxError ? ` (${error.message})` : '';
    throw unknownFormat(`it starts like JSON, but is cut off or not valid${place}`);
  }
  const state = storageState.safeParse(Array.isArray(json) ? { cookies: json } : json).data;
  if (!state?.cookies && !state?.origins)
    throw unknownFormat('its JSON is no list, and no object with a "cookies" or "origins" list');
  const flaw = ({ issues }: z.ZodError) => `its ${String(issues[0]?.path[0] ?? 'entry')} is missing or not valid`;
  for (const [index, entry] of (state.cookies ?? []).entries()) {
    const where = `cookie ${index + 1}`;
    const { data, error } = jsonCookie.safeParse(entry);
    if (error) reader.skip(where, flaw(error));
    else if (data.isPartitioned) reader.skip(where, 'partitioned, which the browser cannot be given');
    else reader.addCookie(where, { ...data.cookie, expiry: epochSeconds(data.expires) });
  }
  if (holdsAnything(state.sessionStorage)) reader.skip('sessionStorage', NO_SESSION_STORAGE);
  for (const [index, entry] of (state.origins ?? []).entries()) {
    const { data, error } = stateOrigin.safeParse(entry);
    if (error) reader.skip(`origin ${index + 1}`, flaw(error));
    else reader.addOrigin(`origin ${index + 1}`, data);
  }
  return Array.isArray(json) ? 'list of cookies' : 'Playwright storage state';
}

function holdsAnything(storage: unknown): boolean {
  return Object.keys(storage ?? {}).length > 0;
}

/** Some exporters write milliseconds, or Chrome's microseconds since 1601. Zero and below mean a session cookie. */
function epochSeconds(time: number): number | undefined {
  if (time <= 0) return undefined;
  const isChromeTime = time > 1e16 && time < 1e17;
  const isMilliseconds = time > 1e12 && time < 1e14;
  const seconds = isChromeTime ? time / 1e6 - SECONDS_FROM_1601_TO_1970 : isMilliseconds ? time / 1000 : time;
  return Math.min(Math.floor(seconds), LATEST_EXPIRY);
}

function unknownFormat(cause: string): SetupError {
  return new SetupError(
    `The file is neither a Netscape cookies.txt nor a Playwright storage state nor a JSON list of cookies: ${cause}. Export it again in one of these formats.`,
  );
}

/** Collects the entries that a browser would accept, and the reason for skipping each of the others. */
class LoginCollector {
  readonly cookies = new Map<string, { cookie: Cookie; where: string }>();
  readonly storage: LoginData['storage'] = [];
  readonly skipped: CookieFile['skipped'] = [];

  constructor(private readonly domains: string[]) {}

  skip(where: string, reason: string): void {
    this.skipped.push({ where, reason });
  }

  addCookie(where: string, given: Cookie): void {
    const domain = canonicalDomain(given.domain);
    const cookie = { ...given, domain: domain ?? '' };
    const reason = !domain ? 'the domain is not valid' : this.isWanted(domain) ? flawOf(cookie) : 'outside --domain';
    if (reason) {
      this.skip(where, reason);
      return;
    }
    const earlier = this.cookies.get(cookieKey(cookie));
    if (earlier) this.skip(earlier.where, 'repeated further down');
    this.cookies.set(cookieKey(cookie), { cookie, where });
  }

  addOrigin(where: string, { origin, localStorage, indexedDB, sessionStorage }: z.infer<typeof stateOrigin>): void {
    const url = parseUrl(origin);
    const size = localStorage.reduce((sum, { name, value }) => sum + name.length + value.length, 0);
    if (!url || !isWebUrl(url)) this.skip(where, 'not an http or https origin');
    else if (!this.isWanted(url.hostname)) this.skip(where, 'outside --domain');
    else if (size > MAX_STORAGE_CHARS) this.skip(where, `its localStorage is over ${MAX_STORAGE_CHARS / 1e6} MB`);
    else {
      if (indexedDB.length > 0) this.skip(where, 'IndexedDB is not imported');
      if (holdsAnything(sessionStorage)) this.skip(where, NO_SESSION_STORAGE);
      const items = localStorage.map(({ name, value }): [string, string] => [name, value]);
      if (items.length > 0) this.storage.push({ origin: url.origin, items });
    }
  }

  private isWanted(domain: string): boolean {
    const host = domain.replace(/^\./, '');
    const concerns = (wanted: string) =>
      domainMatch(host, wanted, false) || (domain.startsWith('.') && domainMatch(wanted, host, false));
    return this.domains.length === 0 || this.domains.some(concerns);
  }
}

/** In lower case and punycode, without a port. An address or a name of one label has no subdomains to share with. */
function canonicalDomain(domain: string): string | undefined {
  const bare = domain.trim().replace(/^\./, '');
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(bare);
  const host = /[/@?#\\\s]/.test(bare) ? undefined : parseUrl(`http://${isBareIpv6 ? `[${bare}]` : bare}`)?.hostname;
  if (!host || !/^(\[.*\]|[\w-]+(\.[\w-]+)*\.?)$/.test(host)) return undefined;
  return domain.trim().startsWith('.') && host.includes('.') && !/^[\d.]+$/.test(host) ? `.${host}` : host;
}

function flawOf(cookie: Cookie): string | undefined {
  const { name, value, path } = cookie;
  if (hasExpired(cookie)) return 'expired';
  if (!name) return 'it has no name';
  if (/[\p{Cc};=]/u.test(name) || /[\p{Cc};]/u.test(value + path)) return 'it holds a character that no cookie may';
  if (!path.startsWith('/')) return 'the path does not start with /';
  if (Buffer.byteLength(name + value) > MAX_COOKIE_BYTES) return 'larger than 4 KB';
  return undefined;
}
