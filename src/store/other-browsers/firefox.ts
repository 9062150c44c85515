import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parse } from 'ini';
import { decompressBlock } from 'lz4js';
import { uncompress } from 'snappyjs';
import { SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { readText } from '../disk/files.ts';
import { epochSeconds, type LoginCollector, sameSiteOf } from '../logins/login-collector.ts';
import type { BrowserProfile, BrowserStore, InstalledBrowser } from './browser-store.ts';
import { applicationSupport, configHome, filesIn, MAX_REDIRECTS, newerStore } from './browser-store.ts';
import { readCopy } from './sqlite-copy.ts';

const KNOWN_VERSION = 17;
const MAX_UNPACKED_BYTES = 256_000_000;
const SESSION_FILE = 'sessionstore-backups/recovery.jsonlz4';
const IN_CONTAINER = 'partitioned or in a container, which the browser cannot be given';

interface FirefoxCookie {
  host: string;
  name?: string;
  value?: string;
  path?: string;
  expiry?: number;
  secure?: boolean | number;
  httponly?: boolean | number;
  sameSite?: number;
  isApart: boolean;
}

export function installedFirefox(): InstalledBrowser[] {
  const inHome = [
    '.mozilla/firefox',
    'snap/firefox/common/.mozilla/firefox',
    '.var/app/org.mozilla.firefox/.mozilla/firefox',
  ];
  const roots = [
    join(applicationSupport(), 'Firefox'),
    join(configHome(), 'mozilla/firefox'),
    ...inHome.map((each) => join(homedir(), each)),
  ];
  const profiles = roots.flatMap(profilesIn);
  const usedAt = ({ folder }: BrowserProfile) =>
    Math.max(
      ...['cookies.sqlite', 'cookies.sqlite-wal'].map(
        (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      ),
    );
  return profiles.length > 0
    ? [{ browser: 'firefox', profiles: profiles.sort((a, b) => usedAt(b) - usedAt(a)), store }]
    : [];
}

function profilesIn(root: string): BrowserProfile[] {
  return Object.values(parse(readText(join(root, 'profiles.ini')) ?? ''))
    .flatMap((section) =>
      section?.Path ? { name: String(section.Name), folder: resolve(root, String(section.Path)) } : [],
    )
    .filter(({ folder }) => existsSync(folder));
}

const store: BrowserStore = {
  async read(folder, collector) {
    const cookies = [...lastingCookies(folder), ...sessionCookies(folder)];
    for (const { host, name = '', value = '', path = '/', ...cookie } of cookies.filter((each) =>
      collector.isWanted(each.host),
    )) {
      const [where, secure] = [`cookie ${clip(name, 40)}`, Boolean(cookie.secure)];
      const attributes = { secure, httpOnly: Boolean(cookie.httponly), sameSite: sameSiteOf(cookie.sameSite, secure) };
      if (cookie.isApart) collector.skip(where, IN_CONTAINER);
      else
        collector.addCookie(where, {
          name,
          value,
          domain: host,
          path,
          ...attributes,
          expiry: epochSeconds(cookie.expiry ?? 0),
        });
    }
    readLocalStorage(folder, collector);
  },
  redirects: (folder) =>
    readCopy(join(folder, 'places.sqlite'), (query) =>
      query(`SELECT earlier.url AS source, later.url AS target FROM moz_historyvisits AS visit
        JOIN moz_historyvisits AS step ON step.id = visit.from_visit
        JOIN moz_places AS earlier ON earlier.id = step.place_id JOIN moz_places AS later ON later.id = visit.place_id
        WHERE visit.visit_type IN (5, 6) ORDER BY visit.id DESC LIMIT ${MAX_REDIRECTS}`),
    ),
  // The write-ahead log is there only while Firefox runs.
  traces: (folder) => [join(folder, 'places.sqlite-wal')],
};

function lastingCookies(folder: string): FirefoxCookie[] {
  const file = join(folder, 'cookies.sqlite');
  if (!existsSync(file)) return [];
  return readCopy(file, (query) => {
    const version = Number(query<{ user_version: number }>('PRAGMA user_version')[0]?.user_version);
    if (version > KNOWN_VERSION) throw newerStore('firefox', version, KNOWN_VERSION);
    return query(`SELECT host, name, value, path, CAST(expiry AS REAL) AS expiry, isSecure AS secure, isHttpOnly AS httponly, sameSite,
      originAttributes != '' AS isApart FROM moz_cookies`);
  });
}

/** The file is a signature of eight bytes, the unpacked size, and one LZ4 block. */
function sessionCookies(folder: string): FirefoxCookie[] {
  const file = join(folder, SESSION_FILE);
  if (!existsSync(file)) return [];
  try {
    const packed = readFileSync(file);
    const unpacked = Buffer.alloc(Math.min(packed.readUInt32LE(8), MAX_UNPACKED_BYTES));
    decompressBlock(packed, unpacked, 12, packed.length - 12, 0);
    const cookies: (FirefoxCookie & { originAttributes?: object })[] = JSON.parse(unpacked.toString()).cookies ?? [];
    return cookies.map((cookie) => ({
      ...cookie,
      expiry: 0,
      isApart: Object.values(cookie.originAttributes ?? {}).some(Boolean),
    }));
  } catch {
    // The parser's own message would quote the file.
    throw new SetupError(`${file} cannot be read. Firefox may be rewriting it; try again.`);
  }
}

/** An origin's folder is named like `https+++example.com+8443`. */
function readLocalStorage(folder: string, collector: LoginCollector): void {
  for (const place of filesIn(join(folder, 'storage/default'))) {
    const [, scheme, host = '', port] = /^(https?)\+\+\+([^+^]+)(?:\+(\d+))?$/.exec(basename(place)) ?? [];
    const file = join(place, 'ls/data.sqlite');
    if (!scheme || !collector.isWanted(host) || !existsSync(file)) continue;
    const rows = readCopy(file, (query) =>
      query<{ key: string; bytes: string; isPacked: number; isUtf8: number }>(
        'SELECT key, hex(value) AS bytes, compression_type AS isPacked, conversion_type AS isUtf8 FROM data',
      ),
    );
    const localStorage = rows.map(({ key, bytes, isPacked, isUtf8 }) => {
      const stored = Buffer.from(bytes, 'hex');
      const plain = isPacked ? Buffer.from(uncompress(stored, MAX_UNPACKED_BYTES)) : stored;
      return { name: key, value: plain.toString(isUtf8 ? 'utf8' : 'utf16le') };
    });
    const origin = `${scheme}://${host}${port ? `:${port}` : ''}`;
    collector.addOrigin(origin, { origin, localStorage });
  }
}
