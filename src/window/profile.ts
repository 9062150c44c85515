/** What sites keep in the browser. Cookies stay in memory here: the daemon saves them, encrypted. */
import type { Cookie } from '../common/cookie.ts';
import type { WindowSetup } from '../protocol/window/messages.ts';
import { Gio, GLib, Soup, WebKit } from './gi.ts';
import { promiseFrom, quit } from './gjs-helpers.ts';

const SAME_SITE = { None: Soup.SameSitePolicy.NONE, Lax: Soup.SameSitePolicy.LAX, Strict: Soup.SameSitePolicy.STRICT };
const SESSION_ONLY = -1;
const JAR_CHECK_MS = { inCall: 200, idle: 2000 };
/**
 * The disk cache holds addresses and request headers, and so passwords. WebKit goes without one where it can't make
 * the folder. WebKit's own switch would turn off the caches in memory too.
 */
const NO_FOLDER = '/dev/null/none';

/** WebKit silently replaces a crashed network process, and loses the cookies. This cookie's absence shows it. */
const SENTINEL_COOKIE: Cookie = {
  name: 'witness',
  value: '1',
  domain: 'mcp-browser.invalid',
  path: '/',
  secure: true,
  httpOnly: true,
  sameSite: 'Strict',
};
const isSentinel = (cookie: Soup.Cookie) => cookie.get_domain() === SENTINEL_COOKIE.domain;

export function openProfile({ profile, isSandboxed }: WindowSetup): WebKit.WebContext {
  const data = profile
    ? new WebKit.WebsiteDataManager({
        base_data_directory: `${profile}/data`,
        base_cache_directory: `${profile}/cache`,
        disk_cache_directory: NO_FOLDER,
      })
    : WebKit.WebsiteDataManager.new_ephemeral();
  data.set_persistent_credential_storage_enabled(false);
  const context = new WebKit.WebContext({
    website_data_manager: data,
    // Under automation WebKit makes no such swap, and this would only keep the processes of closed tabs in a cache.
    process_swap_on_cross_site_navigation_enabled: false,
  });
  context.set_sandbox_enabled(isSandboxed);
  if (profile) openUnlinkedFaviconDatabase(context);
  else context.set_favicon_database_directory(null);
  void writeCookies(context, [SENTINEL_COOKIE]);
  return context;
}

/** The database holds each page's address. WebKit keeps its files open, so they can go at once, and no crash leaves them. */
function openUnlinkedFaviconDatabase(context: WebKit.WebContext): void {
  const folder = Gio.File.new_for_path(GLib.dir_make_tmp('mcp-browser-XXXXXX'));
  context.set_favicon_database_directory(folder.get_path());
  const files = folder.enumerate_children('standard::name', Gio.FileQueryInfoFlags.NONE, null);
  for (let file = files.next_file(null); file; file = files.next_file(null)) files.get_child(file).delete(null);
  files.close(null);
  folder.delete(null);
}

/** Ends the browser once its cookies have gone. No signal tells of that, and a load that was under way never ends. */
export function quitIfCookiesAreLost(context: WebKit.WebContext, isInCall: () => boolean): void {
  let checkedAt = 0;
  GLib.timeout_add(GLib.PRIORITY_DEFAULT, JAR_CHECK_MS.inCall, () => {
    if (isInCall() || Math.abs(Date.now() - checkedAt) >= JAR_CHECK_MS.idle) {
      checkedAt = Date.now();
      checkJar(context).catch(() => {});
    }
    return GLib.SOURCE_CONTINUE;
  });
}

async function checkJar(context: WebKit.WebContext): Promise<void> {
  const jar = context.get_cookie_manager();
  const found = await promiseFrom(
    (done) => jar.get_cookies(`https://${SENTINEL_COOKIE.domain}/`, null, done),
    (result) => jar.get_cookies_finish(result),
  );
  if (found.length === 0) await readCookies(context);
}

export async function readCookies(context: WebKit.WebContext): Promise<Cookie[]> {
  const jar = context.get_cookie_manager();
  const cookies = await promiseFrom(
    (done) => jar.get_all_cookies(null, done),
    (result) => jar.get_all_cookies_finish(result),
  );
  // Saving an emptied jar would sign the owner out everywhere. A new browser gets the saved one.
  if (!cookies.some(isSentinel)) return quit(1);
  return cookies
    .filter((cookie) => !isSentinel(cookie))
    .map((cookie) => ({
      name: cookie.get_name(),
      value: cookie.get_value(),
      domain: cookie.get_domain(),
      path: cookie.get_path(),
      secure: cookie.get_secure(),
      httpOnly: cookie.get_http_only(),
      sameSite:
        (['None', 'Strict'] as const).find((each) => SAME_SITE[each] === cookie.get_same_site_policy()) ?? 'Lax',
      expiry: cookie.get_expires()?.to_unix(),
    }));
}

export async function writeCookies(context: WebKit.WebContext, cookies: Cookie[]): Promise<void> {
  const jar = context.get_cookie_manager();
  const write = ({ name, value, domain, path, secure, httpOnly, sameSite, expiry }: Cookie) => {
    const cookie = Soup.Cookie.new(name, value, domain, path, SESSION_ONLY);
    cookie.set_secure(secure);
    cookie.set_http_only(httpOnly);
    cookie.set_same_site_policy(SAME_SITE[sameSite]);
    const expires = expiry === undefined ? null : GLib.DateTime.new_from_unix_utc(expiry);
    if (expires) cookie.set_expires(expires);
    return promiseFrom(
      (done) => jar.add_cookie(cookie, null, done),
      (result) => jar.add_cookie_finish(result),
    );
  };
  await Promise.all(cookies.map(write));
}

export async function forgetSite(context: WebKit.WebContext, site: string): Promise<void> {
  const data = context.get_website_data_manager();
  const { ALL } = WebKit.WebsiteDataTypes;
  const all = await promiseFrom(
    (done) => data.fetch(ALL, null, done),
    (result) => data.fetch_finish(result),
  );
  const own = all.filter((each) => `.${each.get_name()}`.endsWith(`.${site}`));
  if (own.length === 0) return;
  await promiseFrom(
    (done) => data.remove(ALL, own, null, done),
    (result) => data.remove_finish(result),
  );
}
