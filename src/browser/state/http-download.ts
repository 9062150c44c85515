/** Follows a download's redirects one by one, so that each hop meets the policy and gets only its own cookies. */

import { unescape as decodePercent } from 'node:querystring';
import { parse as parseContentDisposition } from 'content-disposition';
import { CookieJar } from 'tough-cookie';
import { FormData, fetch, Headers } from 'undici';
import { isWebUrl, loginIn, parseUrl, withLogin } from '../../common/address.ts';
import type { Cookie } from '../../common/cookie.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import { webOriginOf } from '../../common/site.ts';
import { clip, quote } from '../../common/text.ts';
import type { DownloadRequest } from '../../protocol/page/input.ts';
import { registrableDomain } from '../../store/logins/registrable-domain.ts';
import { refusedByServer } from '../../store/outputs/downloads-folder.ts';
import { authorization, dispatcherFor } from '../core/http-client.ts';
import { bytesOf, cancelStream } from '../core/page-streams.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { cookiesFor, storeCookie } from './cookies.ts';

const MAX_REDIRECTS = 20;
const MAX_COOKIES = 30;

export interface Source {
  body: AsyncIterable<Uint8Array>;
  type: string;
  size?: number | undefined;
  /** The name that the server gave. */
  name?: string | undefined;
  /** Set for HTML that a browser would show, and not save: the address that it came from in the end. */
  pageAt?: URL | undefined;
}

export interface Fetching {
  form: DownloadRequest['form'];
  initiators: string[];
  /** Throws unless this address may be requested. */
  admitHop(url: URL): Promise<void>;
  signal: AbortSignal;
}

export async function fetchFile(
  context: TabContext,
  start: URL,
  { form: firstForm, initiators, admitHop, signal }: Fetching,
): Promise<Source> {
  const { userAgent } = await context.top.current.status();
  const from = parseUrl(initiators[0] ?? '');
  let origin = webOriginOf(initiators[0] ?? '')?.origin ?? 'null';
  const setOnTheWay = new CookieJar(undefined, { allowSpecialUseDomain: true, looseMode: true });
  let url = start;
  let form = firstForm;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    await admitHop(url);
    const login =
      loginIn(url) ??
      context.profile.session.httpLogins.get(url.origin) ??
      context.scope.storedHttpLogin(context.profile, url.origin);
    url = withLogin(url, undefined);
    const cookie = await cookieHeader(context, url, initiators, setOnTheWay, form !== undefined);
    const response = await fetch(url, {
      method: form ? 'POST' : 'GET',
      body: form ? bodyOf(form) : null,
      redirect: 'manual',
      signal,
      dispatcher: dispatcherFor(context.scope.settings, url),
      headers: {
        'user-agent': String(userAgent).replace(/[^ -~]/g, ''),
        ...(cookie && { cookie }),
        ...authorization(login),
        ...(from &&
          isWebUrl(from) &&
          from.origin === url.origin && { referer: from.origin + from.pathname + from.search }),
        ...(form && { origin }),
      },
    });
    const { status, headers, body } = response;
    await keepCookies(context, url, headers.getSetCookie(), setOnTheWay);
    if (response.ok) return sourceOf(headers, url, body ?? new Blob([]).stream());
    await body?.cancel();
    const next =
      status >= 300 && status < 400 && headers.has('location')
        ? parseUrl(headers.get('location') ?? '', url.href)
        : undefined;
    if (!next || !isWebUrl(next)) throw refusedByServer(url.origin, status);

    if (status !== 307 && status !== 308) form = undefined;
    // As in a browser: a third party that passes a POST on does not speak for the page.
    if (next.origin !== url.origin && url.origin !== origin) origin = 'null';
    url = next;
  }
  throw new ToolError(
    'navigation_failed',
    `The download was redirected more than ${MAX_REDIRECTS} times. Check the address.`,
  );
}

/** A service worker may make a file that no server has, and only the page can ask it. Undefined for a redirect. */
export async function fetchThroughWorker(frame: Frame, url: URL, { admitHop }: Fetching): Promise<Source | undefined> {
  if (url.origin !== parseUrl(frame.url)?.origin || loginIn(url) || !(await frame.current.isUnderServiceWorker()))
    return undefined;
  // Otherwise a page could pass off bytes of its own as another site's.
  if (url.origin !== parseUrl(await frame.provenSite())?.origin) return undefined;
  await admitHop(url);
  const page = frame.pinned();
  const head = await page.seen.openStream(url.href, { isShown: false });
  if (!head) return undefined;
  const source = sourceOf(new Headers(head.headers), url, bytesOf(page, head));
  if (head.status < 300) return source;
  await cancelStream(page, head.id);
  throw refusedByServer(url.origin, head.status);
}

/** A download may renew the session, or end it. */
async function keepCookies(context: TabContext, url: URL, lines: string[], setOnTheWay: CookieJar): Promise<void> {
  for (const line of lines.slice(0, MAX_COOKIES)) {
    const given = await setOnTheWay.setCookie(Buffer.from(line, 'latin1').toString(), url, { ignoreError: true });
    if (!given) continue;
    const ends = given.expiryTime() ?? Number.POSITIVE_INFINITY;
    const sameSite =
      given.sameSite === 'strict' ? 'Strict' : given.sameSite === 'none' && given.secure ? 'None' : 'Lax';
    const cookie: Cookie = {
      name: given.key,
      // WebDriver sets no empty cookie, even to remove one.
      value: given.value || (ends <= Date.now() ? 'expired' : ''),
      domain: given.hostOnly ? url.hostname : `.${given.domain}`,
      path: given.path ?? '/',
      secure: given.secure,
      httpOnly: given.httpOnly,
      sameSite,
      expiry: ends === Number.POSITIVE_INFINITY ? undefined : Math.max(Math.floor(ends / 1000), 1),
    };
    await storeCookie(context, url, cookie).catch((error) => {
      if (!hasCode(error, 'unsupported', 'page_error')) throw error;
      context.scope.remarks.push(
        `The browser did not take the cookie ${quote(clip(given.key, 60))} that the download set.`,
      );
    });
  }
}

function sourceOf(headers: Headers, url: URL, body: Source['body']): Source {
  // The length of a compressed body says nothing of the file's.
  const size = (!headers.has('content-encoding') && Number(headers.get('content-length'))) || undefined;
  return {
    body,
    type: headers.get('content-type') ?? '',
    size,
    name: nameIn(headers),
    pageAt: isPage(headers) ? url : undefined,
  };
}

async function cookieHeader(
  context: TabContext,
  url: URL,
  initiators: string[],
  setOnTheWay: CookieJar,
  isPost: boolean,
): Promise<string> {
  const stored = await cookiesFor(context, url).catch((error) => {
    if (!hasCode(error, 'unsupported')) throw error;
    context.scope.remarks.push(`The browser could not open a page on ${url.host}, so none of its cookies went there.`);
    return [];
  });
  // A page must not get further with a download than it would with a link or form of its own.
  const isCrossSite = initiators.some((site) => {
    const from = webOriginOf(site);
    return !from || registrableDomain(from.hostname) !== registrableDomain(url.hostname);
  });
  const sent = stored.filter(({ sameSite }) => !isCrossSite || sameSite === 'None' || (sameSite === 'Lax' && !isPost));
  const fresh = await setOnTheWay.getCookies(url);
  const kept = sent.filter(({ name }) => !fresh.some(({ key }) => key === name));
  const pairs = [...kept.map(({ name, value }) => `${name}=${value}`), ...fresh.map((each) => each.cookieString())];
  // Headers hold bytes.
  return Buffer.from(pairs.join('; ')).toString('latin1');
}

function bodyOf({ fields, isMultipart }: NonNullable<DownloadRequest['form']>): FormData | URLSearchParams {
  const body = isMultipart ? new FormData() : new URLSearchParams();
  for (const [name, value] of fields) body.append(name, value.replace(/\r?\n/g, '\r\n'));
  return body;
}

function isPage(headers: Headers): boolean {
  const isHtml = /^\s*(text\/html|application\/xhtml)/i.test(headers.get('content-type') ?? '');
  return isHtml && !/attachment|filename/i.test(headers.get('content-disposition') ?? '');
}

function nameIn(headers: Headers): string | undefined {
  // Headers hold bytes, and servers send names in UTF-8.
  const header = Buffer.from(headers.get('content-disposition') ?? '', 'latin1').toString();
  const { filename } = parseContentDisposition(header).parameters;
  // Browsers decode a plain `filename` too. The other spelling is decoded already.
  return filename && !/filename\*/i.test(header) ? decodePercent(filename) : filename;
}
