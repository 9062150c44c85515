import { existsSync, lstatSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseUrl } from '../../common/address.ts';
import { messageOf, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { BROWSER_LABELS } from '../../protocol/owner/lending.ts';
import { expandHome } from '../../system/home.ts';
import { readJsonObject } from '../disk/files.ts';
import { epochSeconds, type LoginCollector, PARTITIONED, sameSiteOf } from '../logins/login-collector.ts';
import type { BrowserProfile, BrowserStore, InstalledBrowser } from './browser-store.ts';
import { applicationSupport, configHome, filesIn, MAX_REDIRECTS, newerStore } from './browser-store.ts';
import type { KeyPlace } from './chromium-keys.ts';
import { ChromiumKeys } from './chromium-keys.ts';
import { readLevelDb } from './leveldb.ts';
import { readCopy } from './sqlite-copy.ts';

const KNOWN_VERSION = 24;
const FIRST_WITH_DIGEST = 24;
const SERVER_OR_CLIENT_REDIRECT = 0xc0000000;
const FORM_SUBMIT = 7;

/** `linux` are under the config folder, or with `~` under the home folder. */
const FAMILY = {
  chrome: {
    mac: 'Google/Chrome',
    service: 'Chrome',
    application: 'chrome',
    linux: ['google-chrome', '~/.var/app/com.google.Chrome/config/google-chrome'],
  },
  chromium: {
    mac: 'Chromium',
    service: 'Chromium',
    application: 'chromium',
    linux: ['chromium', '~/snap/chromium/common/chromium', '~/.var/app/org.chromium.Chromium/config/chromium'],
  },
  edge: { mac: 'Microsoft Edge', service: 'Microsoft Edge', application: 'chromium', linux: ['microsoft-edge'] },
  brave: {
    mac: 'BraveSoftware/Brave-Browser',
    service: 'Brave',
    application: 'brave',
    linux: ['BraveSoftware/Brave-Browser', '~/.var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser'],
  },
  arc: { mac: 'Arc/User Data', service: 'Arc', application: 'arc', linux: [] },
  vivaldi: { mac: 'Vivaldi', service: 'Vivaldi', application: 'chrome', linux: ['vivaldi'] },
};
type Member = keyof typeof FAMILY;

interface CookieRow {
  host_key: string;
  top_frame_site_key?: string;
  name: string;
  value: string;
  encrypted: string;
  path: string;
  expires: number;
  is_secure: number;
  is_httponly: number;
  samesite: number;
}

export function installedChromiums(): InstalledBrowser[] {
  return (Object.keys(FAMILY) as Member[]).flatMap((browser) => {
    const { mac, service, application, linux } = FAMILY[browser];
    const onMac = join(applicationSupport(), mac);
    const root = [onMac, ...linux.map((folder) => resolve(configHome(), expandHome(folder)))].find(
      (folder) => profilesIn(folder).length > 0,
    );
    if (!root) return [];
    const keys = {
      label: BROWSER_LABELS[browser],
      application,
      service: root === onMac ? `${service} Safe Storage` : undefined,
    };
    return { browser, profiles: profilesIn(root), store: storeOf(browser, keys) };
  });
}

function profilesIn(root: string): BrowserProfile[] {
  const { last_used: lastUsed, info_cache: infos = {} } = Object(readJsonObject(join(root, 'Local State'))?.profile);
  return [...new Set([lastUsed ?? 'Default', 'Default', ...Object.keys(infos)])]
    .map((key) => ({ name: String(infos[key]?.name ?? key), folder: join(root, basename(String(key))) }))
    .filter(({ folder }) => existsSync(folder));
}

function storeOf(browser: Member, keys: KeyPlace): BrowserStore {
  return {
    async read(folder, collector) {
      await readCookies(browser, folder, new ChromiumKeys(keys), collector);
      readLocalStorage(folder, collector);
    },
    redirects: (folder) =>
      readCopy(join(folder, 'History'), (query) =>
        query(`SELECT earlier.url AS source, later.url AS target FROM visits
          JOIN visits AS step ON step.id = visits.from_visit
          JOIN urls AS earlier ON earlier.id = step.url JOIN urls AS later ON later.id = visits.url
          WHERE visits.transition & ${SERVER_OR_CLIENT_REDIRECT} OR visits.transition & 255 = ${FORM_SUBMIT}
          ORDER BY visits.id DESC LIMIT ${MAX_REDIRECTS}`),
      ),
    traces: (folder) =>
      lstatSync(join(folder, '../SingletonLock'), { throwIfNoEntry: false })
        ? [
            join(folder, 'History'),
            ...['Sessions', 'Local Storage/leveldb'].flatMap((each) => filesIn(join(folder, each))),
          ]
        : [],
  };
}

async function readCookies(browser: Member, folder: string, keys: ChromiumKeys, collector: LoginCollector) {
  const file = ['Network/Cookies', 'Cookies'].map((name) => join(folder, name)).find(existsSync);
  if (!file) return;
  const { version, rows } = readCopy(file, (query) => {
    const version = Number(query<{ value: string }>("SELECT value FROM meta WHERE key = 'version'")[0]?.value);
    if (version > KNOWN_VERSION) throw newerStore(browser, version, KNOWN_VERSION);
    const rows =
      query<CookieRow>(`SELECT host_key, top_frame_site_key, name, value, hex(encrypted_value) AS encrypted, path,
      CAST(expires_utc AS REAL) AS expires, is_secure, is_httponly, samesite FROM cookies`);
    return { version, rows: rows.filter(({ host_key: host }) => collector.isWanted(host)) };
  });
  for (const { host_key: domain, name, path, encrypted, ...row } of rows) {
    const where = `cookie ${clip(name, 40)}`;
    if (row.top_frame_site_key) {
      collector.skip(where, PARTITIONED);
      continue;
    }
    const host = version >= FIRST_WITH_DIGEST ? domain : undefined;
    collector.addCookie(where, {
      name,
      value: encrypted ? await keys.decrypt(Buffer.from(encrypted, 'hex'), host) : row.value,
      domain,
      path,
      secure: Boolean(row.is_secure),
      httpOnly: Boolean(row.is_httponly),
      sameSite: sameSiteOf(row.samesite, Boolean(row.is_secure)),
      expiry: epochSeconds(row.expires),
    });
  }
}

/** A key is `_`, the origin, a zero and the name. A text's first byte tells its encoding. */
function readLocalStorage(folder: string, collector: LoginCollector): void {
  const originOf = (key: Buffer) => /^_(https?:\/\/[^/^\0]+)\0/.exec(key.toString('latin1', 0, 300))?.[1];
  const textOf = (bytes: Buffer) => bytes.toString(bytes[0] === 0 ? 'utf16le' : 'latin1', 1);
  const isWanted = (key: Buffer) => collector.isWanted(parseUrl(originOf(key) ?? '')?.hostname ?? '');
  const origins = new Map<string, { name: string; value: string }[]>();
  try {
    for (const [key, value] of readLevelDb(join(folder, 'Local Storage/leveldb'), isWanted)) {
      const origin = originOf(key) ?? '';
      const item = { name: textOf(key.subarray(origin.length + 2)), value: textOf(value) };
      if (!origins.get(origin)?.push(item)) origins.set(origin, [item]);
    }
  } catch (error) {
    throw new SetupError(
      `The localStorage in ${folder} cannot be read (${clip(messageOf(error), 200)}). The browser may be rewriting it; try again.`,
    );
  }
  for (const [origin, localStorage] of origins) collector.addOrigin(origin, { origin, localStorage });
}
