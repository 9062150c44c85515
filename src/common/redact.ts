import { parseUrl } from './address.ts';
import { clip } from './text.ts';

export const MASK = '***';
/** The codes that sign-ins pass around are longer, and those of products and countries shorter. */
const MIN_CODE_CHARS = 16;
const MAX_HEADERS = 50;

const CREDENTIAL_PART =
  /passw|passcode|passphrase|secret|token|credential|signature|cookie|authoriz|api.?key|sess(ion)?.?id/i;
const CREDENTIAL_WORD =
  /(^|[^a-z])(pass|pwd?|pin|otp|key|auth|sig|jwt|sid|session|ticket|csrf|xsrf|cv[cv]|saml\w*)($|[^a-z])/;
const SECRET_KEY =
  /api|app|access|private|licen[cs]e|sign|crypt|master|client|shared|admin|user|recovery|product|ssh|account/i;

/** Whether a parameter, header or JSON key of this name usually holds a secret. */
export function looksLikeCredential(name: string): boolean {
  return CREDENTIAL_PART.test(name) || CREDENTIAL_WORD.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
}

/** As `looksLikeCredential`, but a plain `key` or `sortKey` in a body counts only if its value looks made by a machine. */
export function holdsCredential(name: string, value: string): boolean {
  if (!looksLikeCredential(name)) return false;
  const isOnlyKey = !looksLikeCredential(name.replace(/key/gi, ' ')) && !SECRET_KEY.test(name);
  return !isOnlyKey || /^(?=.*\d)\S{8}|\S{24}|^\d{4}/.test(value.replace(/^"|"$/g, ''));
}

/** Masks the user info and credential-like parameters of every URL in a text. */
export function maskUrls(text: string): string {
  return maskParameters(text, (name) => name === 'code' || looksLikeCredential(name));
}

/** For history, where `?code=DE` or `?key=price` tells one page from another. The value must look like a credential too. */
export function maskVisitedUrl(url: string): string {
  const isSignIn = /[?&#](session_)?state=|oauth|callback|sign.?in|log.?in|verif|reset|confirm/i.test(url);
  return maskParameters(url, (name, value) =>
    name === 'code' ? isSignIn || value.length >= MIN_CODE_CHARS : holdsCredential(name, value),
  );
}

function maskParameters(text: string, isSecret: (name: string, value: string) => boolean): string {
  return maskUserInfo(text).replace(/([?&#;])([\w.%[\]-]{1,80})=([^&#;\s"]+)/g, (whole, separator, name, value) =>
    isSecret(name, value) ? `${separator}${name}=${MASK}` : whole,
  );
}

/** For a text that is one address as a whole. Its password may then hold spaces, and be of any length. */
export function maskAddress(text: string): string {
  const url = parseUrl(text);
  if (url?.username || url?.password) return maskUrls(Object.assign(url, { username: MASK, password: '' }).href);
  return url?.host ? maskUrls(text) : text.replace(/:\/\/.*@/s, `://${MASK}@`);
}

/** Masks the values of credential-like names in a form body or in JSON, even JSON that is cut short. */
export function maskBody(body: string, moreNames: string[] = []): string {
  const isSecret = (name: string, value: string) => holdsCredential(name, value) || moreNames.includes(name);
  return body
    .replace(/("([^"\\]{1,80})"\s*:\s*)("(?:[^"\\]|\\.)*"?|-?\d[\d.]*)/g, (whole, start, name, value) =>
      isSecret(name, value) ? `${start}"${MASK}"` : whole,
    )
    .replace(/(^|[&?])([\w.%[\]-]{1,80})=([^&\s"]+)/g, (whole, separator, name, value) =>
      isSecret(name, value) ? `${separator}${name}=${MASK}` : whole,
    );
}

export function maskHeaders(headers: [string, string][], maskMore = (value: string) => value): Record<string, string> {
  const shown = ([name, value]: [string, string]) => [
    name,
    looksLikeCredential(name) ? MASK : clip(maskUrls(maskMore(value)), 500),
  ];
  return Object.fromEntries(headers.slice(0, MAX_HEADERS).map(shown));
}

export function maskUserInfo(text: string): string {
  return text.replace(/:\/\/[^\s/?#"]{1,500}@/g, `://${MASK}@`);
}

/** The forms that a secret takes in text, URLs (one inside another too), form bodies and JSON, longest first. */
export function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ v: secret }).toString().slice(2);
  const inUrl = inForm.replace(/\+/g, '%20').replace(/%(21|27|28|29|7E)/g, decodeURIComponent);
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [...new Set([encodeURIComponent(inForm), inForm, inUrl, inJson, secret])].sort((a, b) => b.length - a.length);
}
