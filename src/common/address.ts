import { ToolError } from './errors.ts';

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const HOST_AND_PORT = /^[^\s/:@]+:\d{1,5}([/?#]|$)/;
const NUMERIC_SCHEMES = /^(tel|sms|callto|facetime|javascript):/i;
const SEARCH_OPERATORS = /^(site|filetype|intitle|inurl|define):/i;
const SCHEMES_THAT_MAY_HOLD_SPACES = /^(https?|file|data|javascript|about|blob|mailto):/i;
const LOCAL_HOST = /^(localhost|\[.*\]|[\d.]+|.*\.(localhost|local|test|internal))$/;
const DOMAIN = /\.([a-z]{2,}|xn--[a-z\d-]+)\.?$/;

export function parseUrl(text: string, base?: string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/** Reads what an address bar would: a URL, a bare host, or words for `searchUrl`, whose `%s` takes them. */
export function parseAddress(input: string, searchUrl: string): URL {
  const words = () => new URLSearchParams({ q: trimmed(input) }).toString().slice(2);
  return addressIn(input) ?? new URL(searchUrl.replace('%s', words));
}

/** A URL or a bare host. Undefined for other words. */
export function addressIn(input: string): URL | undefined {
  const text = trimmed(input);
  if (!text)
    throw new ToolError('invalid_argument', 'The address is empty. Give a URL, a domain or words to search for.');
  if (!namesScheme(text)) return bareHost(text);
  const url = parseUrl(text);
  if (!url) throw new ToolError('invalid_argument', 'The address is not a valid URL. Check its host and port.');
  return url;
}

/** Browsers drop these characters before they look at the scheme, so the checks on it must too. */
function trimmed(input: string): string {
  return input
    .replace(/[\t\n\r]/g, '')
    .replace(/^[\p{Cc}\s]+/u, '')
    .trimEnd();
}

function namesScheme(text: string): boolean {
  if (!SCHEME.test(text) || SEARCH_OPERATORS.test(text)) return false;
  if (HOST_AND_PORT.test(text)) return NUMERIC_SCHEMES.test(text);
  return !/\s/.test(text) || SCHEMES_THAT_MAY_HOLD_SPACES.test(text);
}

function bareHost(text: string): URL | undefined {
  const authority = text.split(/[/?#]/, 1)[0] ?? '';
  // URL parsing would turn "3.14" into an IP address.
  const isPlainNumber = /^[\d.]+$/.test(authority) && authority.split('.').length !== 4;
  if (!authority || /[\s@]/.test(authority) || isPlainNumber) return undefined;
  const url = parseUrl(`http://${text}`);
  if (!url) return undefined;
  const hasPort = /:\d+$/.test(authority);
  if (url.port !== '443' && (hasPort || LOCAL_HOST.test(url.hostname))) return url;
  return hasPort || DOMAIN.test(url.hostname) ? parseUrl(`https://${text}`) : undefined;
}

export function withoutFragment(url: string): string {
  return url.split('#', 1)[0] ?? url;
}

export function isWebUrl(url: URL): boolean {
  return url.protocol === 'http:' || url.protocol === 'https:';
}

/** Whether the browser shows this scheme itself, rather than handing it to another app. */
export function opensInBrowser(url: URL): boolean {
  return /^(https?|file|data|blob|about|javascript):$/.test(url.protocol);
}

/** The `user:password` in an address. */
export function loginIn({ username, password }: URL): string | undefined {
  const decode = (text: string) => new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v');
  return username ? `${decode(username)}:${decode(password)}` : undefined;
}

export function withLogin(url: URL, login: string | undefined): URL {
  const [username = '', password = ''] = login?.split(/:(.*)/s).map(encodeURIComponent) ?? [];
  return Object.assign(new URL(url), { username, password });
}

/** Reads `example.com`, `localhost:3000` or a whole URL, as the owner types them. */
export function webAddressIn(text: string): URL | undefined {
  const bare = text.trim().replace(/^\*?\./, '');
  try {
    const url = addressIn(/^[\w-]+$/.test(bare) ? `http://${bare}` : bare);
    return url && isWebUrl(url) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Small, harmless and seldom redirected. A 404 serves as well, so the second is a name that no site has. */
export const INERT_NAMES = ['robots.txt', 'mcp-browser-none.txt'] as const;

/** An address in the same folder that does nothing when it is requested. */
export function inertNear(url: URL): URL {
  return new URL(INERT_NAMES[url.pathname.endsWith(`/${INERT_NAMES[0]}`) ? 1 : 0], withLogin(url, undefined));
}
