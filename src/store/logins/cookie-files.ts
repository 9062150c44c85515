/** Reads other programs' exports: a Netscape cookies.txt, a Playwright storage state, or a browser extension's list. No message holds a value. */

import { z } from 'zod';
import { SetupError } from '../../common/errors.ts';
import { parseJsonc } from '../settings/jsonc.ts';
import { jsonCookie } from './json-cookie.ts';
import type { Skipped } from './login-collector.ts';
import { epochSeconds, holdsAnything, LoginCollector, NO_SESSION_STORAGE, PARTITIONED } from './login-collector.ts';
import type { LoginData } from './login-format.ts';

const HTTP_ONLY = /^#HttpOnly_/i;
const TABBED = /^([^\t]+)\t(TRUE|FALSE)\t([^\t]*)\t(TRUE|FALSE)\t([^\t]*)\t([^\t]*)(?:\t([^\t]*))?\t*$/i;
/** A file that was copied through a terminal or a chat has lost its tabs. */
const SPACED = /^(\S+) +(TRUE|FALSE) +(\/\S*) +(TRUE|FALSE) +(-?[\d.]+) +(\S+)(?: +(.*))?$/i;

const storageState = z.object({
  cookies: z.array(z.unknown()).optional(),
  origins: z.array(z.unknown()).optional(),
  sessionStorage: z.unknown().optional(),
});
const stateOrigin = z.object({
  origin: z.string(),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
  indexedDB: z.array(z.unknown()).default([]),
  sessionStorage: z.unknown().optional(),
});

export interface CookieFile extends LoginData {
  format: 'Netscape cookies.txt' | 'Playwright storage state' | 'list of cookies';
  skipped: Skipped[];
}

/** With `domains`, takes only what is theirs or their subdomains', and the cookies that a parent domain sends them. */
export function parseCookieFile(text: string, domains: string[] = []): CookieFile {
  const reader = new LoginCollector(domains);
  const content = text.replace(/^\uFEFF/, '');
  const isJson = /^\s*(\{|\/[/*]|\[\s*[{\]/])/.test(content);
  if (!isJson) readNetscape(content, reader);
  const format = isJson ? readJson(content, reader) : 'Netscape cookies.txt';
  const { cookies, storage, skipped } = reader;
  return { format, cookies: [...cookies.values()].map(({ cookie }) => cookie), storage, skipped };
}

function readNetscape(text: string, reader: LoginCollector): void {
  let isRecognised = /^\s*#.*HTTP Cookie File/i.test(text);
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const where = `line ${index + 1}`;
    const line = raw.trimStart().replace(HTTP_ONLY, '');
    if (!line || line.startsWith('#')) continue;
    const fields = (TABBED.exec(line.replace(/ *\t */g, '\t')) ?? SPACED.exec(line))?.slice(1);
    if (!fields) {
      reader.skip(where, 'not the seven fields of a cookie');
      continue;
    }
    isRecognised = true;
    const [domain = '', subdomains = '', path = '', secure = '', expiry = '', name = '', value = ''] = fields;
    if (!/^(-?\d+(\.\d+)?)?$/.test(expiry)) {
      reader.skip(where, 'the expiry is not a number of seconds');
      continue;
    }
    reader.addCookie(where, {
      name,
      value: value.trimEnd(),
      domain: /true/i.test(subdomains) ? domain.replace(/^\.?/, '.') : domain,
      path: path || '/',
      secure: /true/i.test(secure),
      httpOnly: HTTP_ONLY.test(raw.trimStart()),
      // The format has no SameSite.
      sameSite: 'Lax',
      expiry: epochSeconds(Number(expiry)),
    });
  }
  if (!isRecognised) throw unknownFormat(text.trim() ? 'no line of it is a cookie' : 'it is empty');
}

function readJson(text: string, reader: LoginCollector): CookieFile['format'] {
  let json: unknown;
  try {
    json = parseJsonc(text);
  } catch (error) {
    // Brackets nested too deeply end in a RangeError.
    const place = error instanceof SyntaxError ? ` (${error.message})` : '';
    throw unknownFormat(`it starts like JSON, but is cut off or not valid${place}`);
  }
  const state = storageState.safeParse(Array.isArray(json) ? { cookies: json } : json).data;
  if (!state?.cookies && !state?.origins)
    throw unknownFormat('its JSON is no list, and no object with a "cookies" or "origins" list');
  const flaw = ({ issues }: z.ZodError) => `its ${String(issues[0]?.path[0] ?? 'entry')} is missing or not valid`;
  for (const [index, entry] of (state.cookies ?? []).entries()) {
    const where = `cookie ${index + 1}`;
    const { data, error } = jsonCookie.safeParse(entry);
    if (error) reader.skip(where, flaw(error));
    else if (data.isPartitioned) reader.skip(where, PARTITIONED);
    else reader.addCookie(where, { ...data.cookie, expiry: epochSeconds(data.expires) });
  }
  if (holdsAnything(state.sessionStorage)) reader.skip('sessionStorage', NO_SESSION_STORAGE);
  for (const [index, entry] of (state.origins ?? []).entries()) {
    const { data, error } = stateOrigin.safeParse(entry);
    if (error) reader.skip(`origin ${index + 1}`, flaw(error));
    else reader.addOrigin(`origin ${index + 1}`, data);
  }
  return Array.isArray(json) ? 'list of cookies' : 'Playwright storage state';
}

function unknownFormat(cause: string): SetupError {
  return new SetupError(
    `The file is neither a Netscape cookies.txt nor a Playwright storage state nor a JSON list of cookies: ${cause}. Export it again in one of these formats.`,
  );
}
