import { parseUrl } from './address.ts';

interface OriginPattern {
  protocol: string | undefined;
  host: string;
  port: string | undefined;
  subdomains: boolean;
}

const SHAPE = /^(?:(https?:)\/\/)?(\*\.)?([^\s/:*@?#]+|\[[\da-f:]+\])(?::(\d{1,5}))?\/?$/i;

/** `https://example.com` is one origin. `example.com` is that host and its subdomains, on any scheme and port. */
export function parseOriginPattern(text: string): OriginPattern | undefined {
  const [, scheme, wildcard, name, port] = SHAPE.exec(text.trim()) ?? [];
  const url = name ? parseUrl(`http://${name}`) : undefined;
  if (!url) return undefined;
  const protocol = scheme?.toLowerCase();
  return {
    protocol,
    host: hostOf(url),
    port: port ?? (protocol && defaultPort(protocol)),
    subdomains: !protocol || Boolean(wildcard),
  };
}

export function matchesOrigin(text: string, url: URL): boolean {
  const pattern = parseOriginPattern(text);
  if (!pattern) return false;
  if (pattern.protocol && pattern.protocol !== url.protocol) return false;
  if (pattern.port && pattern.port !== portOf(url)) return false;
  const host = hostOf(url);
  return host === pattern.host || (pattern.subdomains && host.endsWith(`.${pattern.host}`));
}

/** Higher for the pattern that names fewer origins. */
export function specificity(text: string): number {
  const pattern = parseOriginPattern(text);
  if (!pattern) return 0;
  return pattern.host.length * 8 + (pattern.subdomains ? 0 : 4) + (pattern.port ? 2 : 0) + (pattern.protocol ? 1 : 0);
}

export function portOf(url: URL): string {
  return url.port || defaultPort(url.protocol);
}

export function hostOf(url: URL): string {
  return url.hostname.replace(/\.$/, '');
}

function defaultPort(protocol: string): string {
  return protocol === 'https:' ? '443' : '80';
}
