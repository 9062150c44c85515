import { z } from 'zod';
import { cookieKey, hasExpired } from '../../common/cookie.ts';
import { messageOf, SetupError } from '../../common/errors.ts';
import type { LoginSummary } from '../../protocol/owner/command-line-api.ts';
import type { Paths } from '../disk/paths.ts';
import { EncryptedFile } from '../secrets/encrypted-file.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import type { ImportedLogins } from './login-format.ts';
import { type LoginData, type SavedLogin, savedLogin } from './login-format.ts';
import { registrableDomain } from './registrable-domain.ts';

const MAX_SITES = 3000;
const MAX_CHARS = 8_000_000;

type Sites = Map<string, SavedLogin>;

export const EPHEMERAL_MESSAGE =
  'No logins are kept under --ephemeral; run without it, and with the setting ephemeral off, then try again.';

/** Each site's cookies and localStorage, in one encrypted file. Only one process at a time may hold it. */
export class SavedLogins {
  /** Without one, the logins are held in memory. */
  private file: EncryptedFile | undefined;
  private sites: Sites = new Map();
  private isUnwritten = false;
  private lastWarning = '';

  constructor(private readonly warn: (message: string) => void) {}

  get isStored(): boolean {
    return this.file !== undefined;
  }

  /** Reads the profile's file, and writes to it from now on. */
  storeIn(paths: Paths, secrets: SecretStore): this {
    this.file = new EncryptedFile(paths.logins, secrets, {
      kind: 'logins',
      onUnreadable: (cause, aside) =>
        this.warn(`The saved logins cannot be read: ${cause}. They were moved to ${aside}; sign in again.`),
    });
    const logins = this.file.read((content) => z.array(savedLogin).parse(content)) ?? [];
    this.isUnwritten = this.sites.size > 0;
    this.sites = new Map([...logins.map((login) => [login.site, login] as const), ...this.sites]);
    return this;
  }

  /** An empty login, if the site has none. */
  get(site: string): SavedLogin {
    const login = this.sites.get(site) ?? { site, cookies: [], storage: [], places: [], group: [], savedAt: 0 };
    return { ...login, cookies: login.cookies.filter((cookie) => !hasExpired(cookie)) };
  }

  all(): SavedLogin[] {
    return [...this.sites.keys()].map((site) => this.get(site)).filter((login) => !isEmpty(login));
  }

  list(): LoginSummary[] {
    const summaries = this.all().map(({ site, cookies, storage, savedAt, isSignedIn, secret, lentFrom }) => {
      const hosts = [
        ...cookies.map(({ domain }) => domain.replace(/^\./, '')),
        ...storage.map(({ origin }) => new URL(origin).hostname),
      ];
      return {
        site,
        hosts: [...new Set(hosts)].sort(),
        cookies: cookies.length,
        storageItems: storage.reduce((count, { items }) => count + items.length, 0),
        savedAt: new Date(savedAt).toISOString(),
        signedIn: Boolean(isSignedIn || secret),
        lentFrom,
      };
    });
    return summaries.sort((a, b) => a.site.localeCompare(b.site));
  }

  /** Takes effect on disk at the next `write`. */
  update(site: string, change: Partial<Omit<SavedLogin, 'site' | 'savedAt'>>): void {
    const before = this.get(site);
    const after = { ...before, ...change };
    if (JSON.stringify(after) === JSON.stringify(before) || (isEmpty(before) && isEmpty(after))) return;
    if (isEmpty(after)) this.sites.delete(site);
    else this.sites.set(site, { ...after, savedAt: Date.now() });
    this.isUnwritten = true;
  }

  /** Never throws: a full disk must not stop the browsing, and the next write tries again. */
  write(): void {
    if (!this.isUnwritten) return;
    try {
      const { kept, dropped } = withinBounds(this.all());
      this.commit(kept);
      if (dropped) this.warnOnce('The saved logins are full, so those that changed longest ago are dropped.');
    } catch (error) {
      this.warnOnce(
        `The logins could not be saved (${messageOf(error)}); check the disk, or run "mcp-browser doctor".`,
      );
    }
  }

  /** Imports everything or, if it throws, nothing. A cookie or a storage key replaces one of the same name. */
  import({ cookies, storage, lentFrom }: ImportedLogins): void {
    const next: Sites = new Map(this.all().map((login) => [login.site, login]));
    const loginOf = (host: string) => next.get(registrableDomain(host)) ?? this.get(registrableDomain(host));
    const lenderOf = ({ site }: SavedLogin) =>
      lentFrom && { ...lentFrom, domains: lentFrom.domains.filter((domain) => registrableDomain(domain) === site) };
    const put = (login: SavedLogin) => {
      const own = lenderOf(login);
      next.set(login.site, {
        ...login,
        isSignedIn: true,
        lentFrom: own?.domains.length ? own : undefined,
        savedAt: Date.now(),
      });
    };
    for (const [site, added] of bySite(cookies)) {
      const login = loginOf(site);
      const merged = new Map([...login.cookies, ...added].map((cookie) => [cookieKey(cookie), cookie]));
      put({ ...login, cookies: [...merged.values()] });
    }
    for (const { origin, items } of storage) {
      const login = loginOf(new URL(origin).hostname);
      const earlier = login.storage.find((each) => each.origin === origin);
      const merged = { origin, items: [...new Map([...(earlier?.items ?? []), ...items])] };
      put({ ...login, storage: [...login.storage.filter((each) => each !== earlier), merged] });
    }
    const { kept, dropped } = withinBounds([...next.values()]);
    if (dropped) {
      throw new SetupError(
        `Nothing was imported: the saved logins hold at most ${MAX_SITES} sites and ${MAX_CHARS / 1e6} MB. Choose sites with --domain.`,
      );
    }
    this.commit(kept);
  }

  setSignedIn(site: string, isSignedIn: boolean, secret?: string): void {
    this.update(site, { isSignedIn, secret: isSignedIn ? (secret ?? this.get(site).secret) : undefined });
    this.write();
  }

  /** Removes a site's login, and returns whether there was one. */
  forget(site: string): boolean {
    if (!this.sites.has(site)) return false;
    const others = this.all().filter((login) => login.site !== site);
    this.commit(others.map((login) => ({ ...login, group: login.group.filter((member) => member !== site) })));
    return true;
  }

  clear(): void {
    if (this.sites.size > 0 || this.isUnwritten) this.commit([]);
  }

  private commit(logins: SavedLogin[]): void {
    this.file?.write(JSON.stringify(logins));
    this.sites = new Map(logins.map((login) => [login.site, login]));
    this.isUnwritten = false;
  }

  private warnOnce(message: string): void {
    if (message !== this.lastWarning) this.warn(message);
    this.lastWarning = message;
  }
}

export function bySite(cookies: LoginData['cookies']): Map<string, LoginData['cookies']> {
  const sites = new Map<string, LoginData['cookies']>();
  for (const cookie of cookies) {
    const site = registrableDomain(cookie.domain);
    if (!sites.get(site)?.push(cookie)) sites.set(site, [cookie]);
  }
  return sites;
}

function isEmpty({ cookies, storage, secret, isSignedIn }: SavedLogin): boolean {
  return cookies.length + storage.length === 0 && !secret && !isSignedIn;
}

/** Cookies get the room first, so that a few sites with large storage cannot sign the owner out of all others. */
function withinBounds(logins: SavedLogin[]): { kept: SavedLogin[]; dropped: boolean } {
  let room = MAX_CHARS;
  let dropped = logins.length > MAX_SITES;
  const fits = (part: object) => {
    const { length } = JSON.stringify(part);
    const isRoom = length <= room;
    if (isRoom) room -= length;
    else dropped = true;
    return isRoom;
  };
  const newest = logins.toSorted((a, b) => b.savedAt - a.savedAt).slice(0, MAX_SITES);
  const kept = newest
    .filter((login) => fits({ ...login, storage: [] }))
    .map((login) => ({ ...login, storage: login.storage.filter(fits) }));
  return { kept, dropped };
}
