/** How a page stands, in all that an approval depends on. */

import { isWebUrl, parseUrl } from '../../common/address.ts';
import { type Cookie, cookieKey } from '../../common/cookie.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import { namesLogin } from '../../store/logins/login-signs.ts';
import { registrableDomain } from '../../store/logins/registrable-domain.ts';
import { restoreFocus } from '../core/frame-tree.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { cookiesOfPage } from './cookies.ts';

/** Each key says what has happened if its value differs later. */
export type PageIdentity = Record<string, string>;

export async function identifyPage(given: TabContext, url: string, frames: FrameKey[] = []): Promise<PageIdentity> {
  // Its own frames, so that the call stays pinned to the documents that it saw.
  const context = given.despiteCancellation();
  const { tab, top } = context;
  const window = { 'the tab was closed, or the browser restarted': `${tab.isClosed} ${tab.handle}` };
  if (tab.isClosed || !tab.handle) return window;
  const dialog = tab.dialogs.open;
  if (dialog) return { ...window, 'a dialog opened or closed': `${dialog.since} ${dialog.text}` };
  const documents: unknown[] = [];
  for (const frame of frames.length > 0 ? [top, new Frame(context, frames)] : [top]) {
    const { returns } = await frame.current.status();
    documents.push(frame.doc, frame.url, await frame.provenSite(), returns);
  }
  const cookies = await loginCookies(context, url, frames);
  await restoreFocus(top);
  return {
    ...window,
    'a dialog opened or closed': '',
    'the page navigated': JSON.stringify(documents),
    'the login changed': [...cookies.map(cookieKey), ...(await namesInFrame(context, frames))].sort().join(),
  };
}

/** Names only: sites renew the values of a login that stays the same. */
async function loginCookies(context: TabContext, address: string, frames: FrameKey[]): Promise<Cookie[]> {
  const cookieJar = context.profile.backend?.cookieJar;
  const sites = [address.replace(/^blob:/, ''), context.top.site].flatMap((each) => {
    const url = parseUrl(each);
    return url && isWebUrl(url) ? registrableDomain(url.hostname) : [];
  });
  if (sites.length === 0) return [];
  const all = await (cookieJar?.all() ??
    cookiesOfPage(context, context.profile.traits.readsOnlyTopCookies ? [] : frames));
  return all.filter(({ httpOnly, domain }) => httpOnly && sites.includes(registrableDomain(domain.replace(/^\./, ''))));
}

/** Where the driver gives no frame's cookies, those that its scripts can see must do. */
async function namesInFrame(context: TabContext, frames: FrameKey[]): Promise<string[]> {
  if (frames.length === 0 || !context.profile.traits.readsOnlyTopCookies) return [];
  return (await new Frame(context, frames).current.cookieNames()).map(String).filter(namesLogin);
}
