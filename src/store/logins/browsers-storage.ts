/** The localStorage that the browser's own window keeps in its profile. That is outside the saved logins, and not encrypted. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type Sqlite from 'libsql';
import type { LoginSummary } from '../../protocol/owner/command-line-api.ts';
import type { Paths } from '../disk/paths.ts';
import { isToBeForgotten } from '../profiles/profile.ts';
import { registrableDomain } from './registrable-domain.ts';

const MAX_ORIGINS = 2000;

interface StoredOrigin {
  host: string;
  items: number;
  changedAt: number;
}

function browsersStorage(paths: Paths): StoredOrigin[] {
  const folder = join(paths.profile, 'data/localstorage');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const host = /^https?_(.+)_\d+\.localstorage$/.exec(name)?.[1];
      return host && !isToBeForgotten(paths, registrableDomain(host)) ? { host, file: join(folder, name) } : [];
    })
    .slice(0, MAX_ORIGINS)
    .flatMap(({ host, file }) => {
      const changes = [file, `${file}-wal`].map((each) => statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      const items = countItems(file);
      return items > 0 ? { host, items, changedAt: Math.max(...changes) } : [];
    });
}

function countItems(file: string): number {
  const Database: typeof Sqlite = createRequire(import.meta.url)('libsql');
  let database: Sqlite.Database | undefined;
  try {
    database = new Database(`${pathToFileURL(file)}?mode=ro`);
    return Number(Object(database.prepare('SELECT count(*) AS count FROM ItemTable').get()).count);
  } catch {
    // The browser is writing it, or has just deleted it.
    return existsSync(file) ? 1 : 0;
  } finally {
    database?.close();
  }
}

/** A site that signs in by localStorage alone has no other trace among the saved logins. */
export function withBrowsersStorage(logins: LoginSummary[], paths: Paths): LoginSummary[] {
  const bySite = new Map(logins.map((login) => [login.site, login]));
  for (const { host, items, changedAt } of browsersStorage(paths)) {
    const site = registrableDomain(host);
    const login = bySite.get(site) ?? {
      site,
      hosts: [],
      cookies: 0,
      storageItems: 0,
      signedIn: false,
      savedAt: new Date(changedAt).toISOString(),
    };
    const hosts = [...new Set([...login.hosts, host])].sort();
    bySite.set(site, { ...login, hosts, unencryptedItems: (login.unencryptedItems ?? 0) + items });
  }
  return [...bySite.values()].sort((a, b) => a.site.localeCompare(b.site));
}
