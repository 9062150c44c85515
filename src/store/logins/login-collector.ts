import { domainMatch } from 'tough-cookie';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import type { Cookie } from '../../common/cookie.ts';
import { cookieKey, hasExpired } from '../../common/cookie.ts';
import { MAX_STORAGE_CHARS } from '../../common/storage-limit.ts';
import type { LoginData } from './login-format.ts';

const MAX_COOKIE_BYTES = 4096;
/** The year 3000, in epoch seconds. */
const LATEST_EXPIRY = 32_503_680_000;
const SECONDS_FROM_1601_TO_1970 = 11_644_473_600;
export const NO_SESSION_STORAGE = 'sessionStorage lasts only as long as its tab, and is not kept';

/** `where` names the entry, as in `line 7` or `cookie 3`. */
export interface Skipped {
  where: string;
  reason: string;
}

interface GivenOrigin {
  origin: string;
  localStorage: { name: string; value: string }[];
  indexedDB?: unknown[];
  sessionStorage?: unknown;
}

/** Collects the entries that a browser would accept, and the reason for skipping each of the others. */
export class LoginCollector {
  readonly cookies = new Map<string, { cookie: Cookie; where: string }>();
  readonly storage: LoginData['storage'] = [];
  readonly skipped: Skipped[] = [];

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

  addOrigin(where: string, { origin, localStorage, indexedDB = [], sessionStorage }: GivenOrigin): void {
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

  isWanted(domain: string): boolean {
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

export function holdsAnything(storage: unknown): boolean {
  return Object.keys(storage ?? {}).length > 0;
}

/** Some exporters write milliseconds, or Chrome's microseconds since 1601. Zero and below mean a session cookie. */
export function epochSeconds(time: number): number | undefined {
  if (time <= 0) return undefined;
  const isChromeTime = time > 1e16 && time < 1e17;
  const isMilliseconds = time > 1e12 && time < 1e14;
  const seconds = isChromeTime ? time / 1e6 - SECONDS_FROM_1601_TO_1970 : isMilliseconds ? time / 1000 : time;
  return Math.min(Math.floor(seconds), LATEST_EXPIRY);
}

export const PARTITIONED = 'partitioned, which the browser cannot be given';

/** Chromium and Firefox number them alike. A cookie that names none is `Lax`, and `None` needs `secure`. */
export function sameSiteOf(code: number | undefined, isSecure: boolean): Cookie['sameSite'] {
  return code === 2 ? 'Strict' : code === 0 && isSecure ? 'None' : 'Lax';
}
