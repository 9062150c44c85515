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
