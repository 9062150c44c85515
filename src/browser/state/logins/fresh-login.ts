import { maskUrls } from '../../../common/redact.ts';

const ONE_TIME_PATH = /\b(magic|once|one-?time|otp|verify|invit(e|ation)|token|callback|passwordless)\b/i;

export function looksOneTime(address: string): boolean {
  return maskUrls(address) !== address || ONE_TIME_PATH.test(address.replace(/^\w+:\/\/[^/]*|[?#].*/gs, ''));
}
