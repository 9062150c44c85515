/** Reads a list of sites as people type and paste it. */
import { parseUrl, webAddressIn } from './address.ts';
import { hostOf } from './origin-pattern.ts';
import { MASK } from './redact.ts';
import { clip } from './text.ts';

/** What a list is for. A `grants` list is never read wider than written; a `loads` list keeps addresses whole. */
export type ListPurpose = 'restricts' | 'grants' | 'loads';

export interface ParsedSites {
  sites: string[];
  /** Each `problem` names its entry, and the fix. */
  refused: { entry: string; problem: string }[];
}

const GAP_AND_PIECE = /([\s,;，；、]*)([^\s,;，；、]+)/g;
const SITE = /^(?:(https?:\/\/)(?:[^/\\?#]*@)?)?(\*?\.)?([^/\\?#:@]+|\[[\da-f:]+\])(?::(\d{1,5}))?([/\\?#].*)?$/i;
const HAS_PATH = /^(https?:\/\/)?(?!https?:\/\/)[^/?#]+(\/.|[?#])/i;
const LOOKS_LIKE_SITE = /^(https?:\/\/|localhost\b|\[|[^/?#=]*\.[a-z][a-z\d-]+\.?([:/?#]|$)|\d+(\.\d+){3})/i;
const BARE_WORD = /^(?!localhost$)[^.:/]+$/i;
const IPV4 = /^\d+(\.\d+){3}$/;
const HOST = /^([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])$/;

export function readSites(text: string, purpose: ListPurpose): ParsedSites {
  const reading: ParsedSites = { sites: [], refused: [] };
  for (const { entry, doubt } of entriesIn(text, purpose)) {
    const site = doubt ? undefined : purpose === 'loads' ? addressIn(entry) : siteIn(entry, purpose);
    if (site) reading.sites.push(site);
    else reading.refused.push({ entry, problem: problemWith(entry, purpose, doubt) });
  }
  return { ...reading, sites: [...new Set(reading.sites)] };
}

/** False for an origin whose host holds a comma or a star, and which as a rule would name other sites. */
export function isPlainOrigin(origin: string): boolean {
  const url = parseUrl(origin);
  return url !== undefined && HOST.test(hostOf(url));
}

function entriesIn(text: string, purpose: ListPurpose) {
  const entries: { entry: string; doubt?: string }[] = [];
  let lastPiece = '';
  for (const [, gap = '', piece = ''] of text.matchAll(GAP_AND_PIECE)) {
    const last = entries.at(-1);
    // A path or a query may hold commas and semicolons of its own.
    const mayContinueAddress = last && !/\s/.test(gap) && HAS_PATH.test(last.entry);
    const isProse = /^[^\S\r\n]+$/.test(gap) && [lastPiece, piece].some((word) => BARE_WORD.test(word));
    lastPiece = piece;
    if (mayContinueAddress && !LOOKS_LIKE_SITE.test(piece)) {
      last.entry += gap + piece;
      lastPiece = last.entry;
    } else if (mayContinueAddress && purpose === 'grants') {
      last.entry += gap + piece;
      last.doubt = 'it may be one address or several, so leave out the path, or put a space between them';
    } else if (last && isProse) {
      last.entry += gap + piece;
      last.doubt = 'put a comma beside a name that has no dot';
    } else entries.push({ entry: piece });
  }
  return entries;
}

/** In the spelling that is stored: lower case, with no login, path or query. */
function siteIn(entry: string, purpose: ListPurpose): string | undefined {
  const [, scheme, wildcard, name = '', port, path = '/'] = SITE.exec(entry) ?? [];
  const url = parseUrl(`http://${name}`);
  const isPortValid = port === undefined || (Number(port) >= 1 && Number(port) <= 65_535);
  if (!url || !isPortValid || !HOST.test(hostOf(url))) return undefined;
  // Only ASCII, since lowering other letters can give another host.
  const host = name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()).replace(/\.$/, '');
  const isRange = !scheme && /^\/\d{1,3}$/.test(path);
  // URL parsing would turn "8080" into an IP address.
  if (IPV4.test(url.hostname) && (!IPV4.test(host) || isRange)) return undefined;
  if (host.startsWith('[') && isRange) return undefined;
  const hostAndPort = port === undefined ? host : `${host}:${Number(port)}`;
  if (scheme) return `${scheme.toLowerCase()}${wildcard ? '*.' : ''}${hostAndPort}`;
  // A bare host would cover every subdomain, scheme and port.
  return purpose === 'grants' && path !== '/' && !wildcard ? webAddressIn(hostAndPort)?.origin : hostAndPort;
}

function addressIn(entry: string): string | undefined {
  const site = siteIn(entry, 'restricts');
  const url = webAddressIn(entry);
  if (!site || !url || !isPlainOrigin(url.origin)) return undefined;
  return /[/?#@]/.test(entry) ? entry : site;
}

function problemWith(entry: string, purpose: ListPurpose, doubt: string | undefined): string {
  const wanted =
    purpose === 'loads'
      ? 'a host such as sso.example.com, or an http or https URL'
      : 'a site such as example.com or https://example.com:8443';
  const shown = clip(entry.replace(/[^\s/]*@/, `${MASK}@`), 100);
  return `must be ${wanted}, not "${shown}"${doubt ? ` (${doubt})` : ''}`;
}
