/** The browser's own window. The daemon starts it under gjs, with the path of its socket, and has WebKitWebDriver attach to it. */

import System from 'system';
import { VIEW_MARK } from '../protocol/window/messages.ts';
import { BrowserWindow } from './browser-window.ts';
import { printToFile, snapshot } from './capture.ts';
import { Downloads } from './downloads.ts';
import { serveOnlyThisDriver } from './driver-socket.ts';
import { GLib, Gtk, WebKit } from './gi.ts';
import { quit } from './gjs-helpers.ts';
import { setHttpLogin } from './http-logins.ts';
import { DaemonLink, type WindowApiHandlers } from './link.ts';
import { EarlyOverrides } from './overrides.ts';
import { announceRecording } from './page-scripts.ts';
import { forgetSite, openProfile, quitIfCookiesAreLost, readCookies, writeCookies } from './profile.ts';
import { Tabs } from './tabs.ts';
import { Zooms } from './zooms.ts';

GLib.set_prgname('mcp-browser');
Gtk.init(null);

// Without its daemon, nobody would watch over a browser that is open to automation.
const link = new DaemonLink(System.programArgs[0] ?? '', () => void quit(0));
const context = openProfile(link.setup);
const zooms = new Zooms(link.setup.zoomByHost);
const tabs = new Tabs(context, link, zooms);
const overrides = new EarlyOverrides(context, tabs);
// Opened this early, its web process starts while the window is built and the driver connects.
const waiting = [tabs.openForDriver()];
const window = new BrowserWindow(tabs, zooms, (event) => link.send(event), link.setup.profileName);
if (link.setup.isHeadless) window.stopPainting();
tabs.onChange();
const downloads = new Downloads(context, tabs, window.notices, link);

quitIfCookiesAreLost(context, () => tabs.all.some((tab) => tab.agentAtWork));
context.get_cookie_manager().connect('changed', () => link.send({ type: 'cookies-changed' }));
context.connect('automation-started', (_, session: WebKit.AutomationSession) => {
  const info = new WebKit.ApplicationInfo();
  info.set_name('mcp-browser');
  info.set_version(WebKit.get_major_version(), WebKit.get_minor_version(), WebKit.get_micro_version());
  session.set_application_info(info);
  session.connect('create-web-view', () => (waiting.pop() ?? tabs.openForDriver()).view);
  serveOnlyThisDriver();
});
context.set_automation_allowed(true);

const api: WindowApiHandlers = {
  views: () => tabs.all.map(({ id }) => id),
  open: () => tabs.openForDriver().id,
  mark(view, mark) {
    const script = `void (window[Symbol.for('${VIEW_MARK}')] = ${JSON.stringify(mark)})`;
    tabs.withId(view).view.evaluate_javascript(script, -1, null, null, null, null);
  },
  // The rest of what the owner is typing would go to that tab's page.
  bringToFront: (view) =>
    window.toolbar.isBeingEdited ? tabs.choose(tabs.front) : tabs.bringToFront(tabs.withId(view)),
  wake(view) {
    tabs.withId(view).wake();
    window.show();
  },
  showAgent: (view, attendance) => tabs.withId(view).showAgent(attendance),
  close: (view) => tabs.close(tabs.withId(view)),
  load: (view, url) => tabs.withId(view).view.load_uri(url),
  shownAddress: (view) => tabs.withId(view).recentDocuments.at(-1) ?? 'about:blank',
  tell: (text) => window.notices.tell(text),
  offer: (...offer) => window.notices.offer(...offer),
  withdraw: (id) => window.notices.withdraw(id),
  present: () => window.present(),
  stepZoom: (view, direction) => zooms.step(tabs.withId(view), direction, tabs.all),
  resize: (view, width, height) => tabs.withId(view).resize(width, height),
  setUserAgent: (view, userAgent) => tabs.withId(view).view.get_settings().set_user_agent(userAgent),
  setOverrides: (view, json, isMocked) => overrides.set(tabs.withId(view), json, isMocked),
  setZoom(view, zoom) {
    const tab = tabs.withId(view);
    tab.fixedZoom = zoom;
    zooms.applyTo(tab);
  },
  announceRecording: (isRecording) => announceRecording(tabs.scripts, isRecording),
  answerDialog: (view, accepts, text) => tabs.withId(view).answerDialog?.(accepts, text),
  snapshot: (view, region) => snapshot(tabs.withId(view).view, region),
  print: (view, path) => printToFile(tabs.withId(view).view, path),
  saveDownload: (download, path) => downloads.save(download, path),
  cancelDownload: (download) => downloads.cancel(download),
  downloadProgress: (download) => downloads.progress(download),
  showBookmarks: (entries) => window.bookmarksBar.show(entries),
  suggest: (text, entries) => window.toolbar.suggest(text, entries),
  cookies: () => readCookies(context),
  setCookies: (cookies) => writeCookies(context, cookies),
  setHttpLogin,
  forgetSite: (site) => forgetSite(context, site),
};
// A daemon that is killed in mid-message leaves half a line.
link.serve(api).catch(() => quit(1));

// Not a top-level await: while a module waits, gjs 1.74 polls without a pause and takes a whole core.
Gtk.main();
