export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot if subdomains get it too. */
  domain: string;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
  /** Epoch seconds. Undefined for a session cookie. */
  expiry?: number | undefined;
}

/** A browser holds one cookie for each key. */
export function cookieKey({ name, domain, path }: Cookie): string {
  return `${domain}\t${path}\t${name}`;
}

export function hasExpired({ expiry }: Cookie): boolean {
  return expiry !== undefined && expiry * 1000 <= Date.now();
}

/** Not tough-cookie's, whose import would add a tenth of a second to every start. */
export function isWithinDomain(host: string, domain: string): boolean {
  return `.${host}`.endsWith(domain.startsWith('.') ? domain : `.${domain}`);
}

export function isWithinPath(path: string, cookiePath: string): boolean {
  return `${path}/`.startsWith(cookiePath.endsWith('/') ? cookiePath : `${cookiePath}/`);
}
