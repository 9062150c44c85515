import type { Cookie } from '../../common/cookie.ts';
import { looksLikeCredential } from '../../common/redact.ts';

/** Tells what may be a login from what only counts visits. */

export function mayHoldLogin({ name, httpOnly }: Cookie): boolean {
  return httpOnly || namesLogin(name);
}

export function namesLogin(name: string): boolean {
  return looksLikeCredential(name) || /user|account|login|sess/i.test(name);
}
