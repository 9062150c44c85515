/**
 * A site that loads before its saved login is restored may set a session of its own. That is a new login if a sign-in led
 * there, and a stranger's session otherwise. No browser tells which, so the way there and the page decide.
 */
import type { Cookie } from '../../../common/cookie.ts';
import { looksLikeCredential, maskUrls } from '../../../common/redact.ts';

const ONE_TIME_PATH = /\b(magic|once|one-?time|otp|verify|invit(e|ation)|token|callback|passwordless)\b/i;

export function looksOneTime(address: string): boolean {
  return maskUrls(address) !== address || ONE_TIME_PATH.test(address.replace(/^\w+:\/\/[^/]*|[?#].*/gs, ''));
}

export function mayHoldLogin({ name, httpOnly }: Cookie): boolean {
  return httpOnly || namesLogin(name);
}

export function namesLogin(name: string): boolean {
  return looksLikeCredential(name) || /user|account|login|sess/i.test(name);
}
