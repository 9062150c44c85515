/** Safari's files, as public descriptions of them have it. */

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { parseUrl } from '../../common/address.ts';
import type { Cookie } from '../../common/cookie.ts';
import { hasCode, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { epochSeconds, type LoginCollector } from '../logins/login-collector.ts';
import type { BrowserStore, InstalledBrowser } from './browser-store.ts';
import { filesIn } from './browser-store.ts';
import { readCopy } from './sqlite-copy.ts';

const SECONDS_FROM_1970_TO_2001 = 978_307_200;
const COOKIE_FILE = 'Cookies/Cookies.binarycookies';
const FLAGS = { secure: 1, httpOnly: 4 };

export function installedSafari(): InstalledBrowser[] {
  const container = join(homedir(), 'Library/Containers/com.apple.Safari/Data/Library');
  const older = join(homedir(), 'Library');
  // Without Full Disk Access, not even the existence of Safari's files can be checked.
  const folder =
    [container, older].find((each) => existsSync(join(each, COOKIE_FILE))) ??
    (process.platform === 'darwin' && container);
  if (!folder) return [];
  const others = filesIn(join(folder, 'WebKit/WebsiteDataStore')).map((each) => ({
    name: basename(each),
    folder: each,
  }));
  return [{ browser: 'safari', profiles: [{ name: 'Default', folder }, ...others], store }];
}

const store: BrowserStore = {
  async read(folder, collector) {
    const file = join(folder, COOKIE_FILE);
    try {
      for (const cookie of cookiesIn(readFileSync(file)))
        if (collector.isWanted(cookie.domain)) collector.addCookie(`cookie ${clip(cookie.name, 40)}`, cookie);
      readLocalStorage(folder, collector);
    } catch (error) {
      if (hasCode(error, 'EPERM', 'EACCES'))
        throw new SetupError(
          `macOS keeps Safari's cookies from this program. In System Settings, under Privacy & Security, give Full Disk Access to your terminal, or to ${process.execPath} if mcp-browser starts at login. Then try again.`,
        );
      if (error instanceof RangeError)
        throw new SetupError(
          `${file} is damaged, or in a newer format than this mcp-browser reads. Try again, or upgrade mcp-browser.`,
        );
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  },
};

/** The list of pages is big-endian, and all within a page little-endian. */
function* cookiesIn(file: Buffer): Generator<Cookie> {
  if (file.toString('latin1', 0, 4) !== 'cook') throw new RangeError('no signature');
  const pages = file.readUInt32BE(4);
  for (let index = 0, start = 8 + 4 * pages; index < pages; start += file.readUInt32BE(8 + 4 * index++)) {
    const page = file.subarray(start);
    for (let place = 0; place < page.readUInt32LE(4); place++) {
      const record = page.subarray(page.readUInt32LE(8 + 4 * place));
      const textAt = (field: number) => {
        const from = record.readUInt32LE(field);
        const end = record.indexOf(0, from);
        if (end < 0) throw new RangeError('a text is cut off');
        return record.toString('utf8', from, end);
      };
      const [flags, expires] = [record.readUInt32LE(8), record.readDoubleLE(40)];
      yield {
        domain: textAt(16),
        name: textAt(20),
        path: textAt(24),
        value: textAt(28),
        secure: Boolean(flags & FLAGS.secure),
        httpOnly: Boolean(flags & FLAGS.httpOnly),
        sameSite: 'Lax',
        expiry: expires > 0 ? epochSeconds(expires + SECONDS_FROM_1970_TO_2001) : undefined,
      };
    }
  }
}

/** Folders are named by digests. Where both are the same, the origin is the top page's own, and the file `origin` names it. */
function readLocalStorage(folder: string, collector: LoginCollector): void {
  for (const top of ['WebKit/WebsiteData/Default', 'Origins'].flatMap((each) => filesIn(join(folder, each)))) {
    const own = join(top, basename(top));
    const file = join(own, 'LocalStorage/localstorage.sqlite3');
    const url = existsSync(file) ? originIn(readFileSync(join(own, 'origin'))) : undefined;
    if (!url || !collector.isWanted(url.hostname)) continue;
    const rows = readCopy(file, (query) =>
      query<{ key: string; bytes: string }>('SELECT key, hex(value) AS bytes FROM ItemTable'),
    );
    const localStorage = rows.map(({ key, bytes }) => ({
      name: key,
      value: Buffer.from(bytes, 'hex').toString('utf16le'),
    }));
    collector.addOrigin(url.origin, { origin: url.origin, localStorage });
  }
}

/** The scheme and the host, each after its length and a flag, then a flag and the port. */
function originIn(bytes: Buffer): URL | undefined {
  const hostAt = 5 + bytes.readUInt32LE(0);
  const portAt = hostAt + 5 + bytes.readUInt32LE(hostAt);
  const port = bytes[portAt] ? `:${bytes.readUInt16LE(portAt + 1)}` : '';
  return parseUrl(`${bytes.toString('latin1', 5, hostAt)}://${bytes.toString('latin1', hostAt + 5, portAt)}${port}`);
}
