import { parseUrl } from '../../common/address.ts';
import { isWithinDomain } from '../../common/cookie.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';
import { ActionWatch, startWatch } from '../observe/action-watch.ts';
import { navigate, WRITTEN_DOCUMENT } from './loads.ts';

const MAX_ALLOWED_ORIGINS = 100;
const PLAIN_TAG =
  /<(html|head|title|body|main|section|div|span|p|br|hr|h[1-6]|[uod]l|li|d[td]|table|thead|tbody|t[rhd]|b|i|em|strong|pre|code) ?\/?>/gi;

export async function renderHtml(context: TabContext, html: string, base: URL | undefined): Promise<ActionWatch> {
  await navigate(context.inTab(context.tab), new URL(WRITTEN_DOCUMENT));
  const { before } = await startWatch(context, 'bare');
  const doctype = /^\s*<!doctype[^>]*>/i.exec(html)?.[0];
  const head = base ? baseTags(html, base) : '';
  await unlessInterrupted(
    context.top.seen.writeDocument((doctype ?? '<!doctype html>') + head + html.slice(doctype?.length)),
  );
  // The document is written anew, so its load counts as the action's.
  return new ActionWatch(context, before, [], '');
}

/** WebKit would send the base's cookies with images, frames and fetches, so only other hosts that the HTML names may be asked. */
function baseTags(html: string, base: URL): string {
  const site = base.hostname.replace(/^www\./, '');
  const named = (html.match(/https?:\/\/[a-z\d.-]+(:\d+)?/gi) ?? []).flatMap((origin) => parseUrl(origin) ?? []);
  const others = named.filter(({ hostname }) => !isWithinDomain(hostname, site) && !isWithinDomain(site, hostname));
  const origins = [...new Set(others.map(({ origin }) => origin))].slice(0, MAX_ALLOWED_ORIGINS);
  const policy = `default-src data: blob: 'unsafe-inline' 'unsafe-eval' ${origins.join(' ')}`;
  const href = base.href.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return `<base href="${href}"><meta http-equiv="Content-Security-Policy" content="${policy}">`;
}

/** Whether it has only tags of plain text, with no attributes, and so can request nothing. */
export function isInert(html: string): boolean {
  return !/<[a-z]/i.test(html.replace(PLAIN_TAG, ' '));
}
