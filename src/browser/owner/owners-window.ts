/** Follows what an engine tells of its tabs by itself, the owner's doings among it. */

import { opensInBrowser, parseAddress } from '../../common/address.ts';
import { messageOf } from '../../common/errors.ts';
import { clip, plural } from '../../common/text.ts';
import type { TabEvent, TabStrip } from '../../engine/backend.ts';
import { rememberZoom } from '../../store/zooms.ts';
import type { Launch } from '../../webdriver/engine.ts';
import type { Browser } from '../core/browser.ts';
import { asOwner, type CallScope } from '../core/call-scope.ts';
import type { Tab } from '../core/tab.ts';
import { TabContext } from '../core/tab-channel.ts';
import { uploadForOwner } from '../input/upload.ts';
import { heldDownloads, saveHeld } from '../navigation/held-downloads.ts';
import { ensureOpen } from '../navigation/opening-tabs.ts';

export function followTabs(browser: Browser, launch: Launch, scope: () => CallScope): void {
  const strip = launch.abilities.tabStrip;
  if (!strip) return;
  /** Nobody waits for these, so the owner hears of a failure in the window. */
  const forOwner = (task: () => Promise<unknown>) =>
    void task()
      .catch((error) => strip.tell(messageOf(error)))
      .catch(() => {});
  forOwner(() => offerLostTabs(browser, strip, scope));
  let isSyncDue = false;
  browser.tabs.onFront = ({ handle }) => void (handle && strip.bringToFront(handle).catch(() => {}));
  strip.listen({
    onTabEvent(handle, event) {
      const isUsed = event.type === 'owner-input' || event.type === 'address-entered';
      const tab = browser.tabs.withHandle(handle) ?? (isUsed ? browser.tabs.adoptSpare(handle) : undefined);
      if (tab) forOwner(async () => takeIn({ browser, strip, scope }, tab, handle, event));
    },
    onWindowsChanged() {
      if (isSyncDue) return;
      isSyncDue = true;
      void browser.windows.drained().then(() => {
        isSyncDue = false;
        // Whatever went wrong here, the next call meets it again and reports it.
        return browser.syncWindows(launch).catch(() => {});
      });
    },
    onDownloadWanted: (id) =>
      forOwner(async () => {
        const held = heldDownloads(browser).find((each) => each.id === id);
        const { downloads, signal } = scope();
        if (held) await strip.tell(`Saved ${await saveHeld(browser, held, { downloads, signal })}`);
      }),
  });
}

/** They don't load by themselves, since one of them may be what ended the browser. */
async function offerLostTabs(browser: Browser, strip: TabStrip, scope: () => CallScope): Promise<void> {
  const lost = () => browser.tabs.all.filter((tab) => !tab.handle && tab.url !== 'about:blank');
  if (lost().length < 2 && lost().every((tab) => tab.holder)) return;
  if (!(await strip.offer(`The browser had ${plural(lost().length, 'tab')} open before.`, 'Reopen'))) return;
  await Promise.allSettled(
    lost().map((tab) => ensureOpen(new TabContext(browser, tab, asOwner(scope())), { reload: true })),
  );
}

interface Context {
  browser: Browser;
  strip: TabStrip;
  scope(): CallScope;
}

function takeIn({ browser, strip, scope }: Context, tab: Tab, handle: string, event: TabEvent): unknown {
  const { tabs, options } = browser;
  switch (event.type) {
    case 'opened':
      tab.opener ??= tabs.withHandle(event.opener);
      tab.isOwners = event.isOwners;
      tab.userAgent ??= tab.opener?.userAgent;
      return;
    case 'state':
      tab.view = event.state;
      return;
    case 'load':
      tab.load = event.load;
      return;
    case 'seen':
      return browser.visits?.note(tab, event);
    case 'favicon':
      return browser.visits?.noteIcon(event.url, event.png);
    case 'chosen':
      return tabs.noteFront(tab);
    case 'owner-input':
      tab.takeover?.noteUse();
      tab.ownerInputAt = Date.now();
      tab.lastInputAt = Date.now();
      return;
    case 'address-entered': {
      tab.lastInputAt = Date.now();
      const url = parseAddress(event.text, scope().settings.search_url);
      const isRefused = !opensInBrowser(url) || url.protocol === 'javascript:';
      if (browser.isRecording && !isRefused)
        tab.personsSteps.add({ tool: 'navigate', url: url.href, page: url.href, at: Date.now() });
      return isRefused ? strip.tell(`This browser opens no ${url.protocol} addresses.`) : strip.load(handle, url.href);
    }
    case 'zoom-chosen':
      tab.zoom = undefined;
      return options.settings.ephemeral || rememberZoom(options.paths.zooms, event.host, event.zoom);
    case 'dialog':
      tab.dialog = event.dialog
        ? { ...event.dialog, text: clip(event.dialog.text, 500), since: Date.now() }
        : undefined;
      return;
    case 'request':
      return tab.network.updateFromEngine(event.key, event.details, event.page);
    case 'files-chosen':
      return uploadForOwner(new TabContext(browser, tab, asOwner(scope())), event.page, event.paths);
    case 'external-link':
      return tab.externalLinks.add(event.url);
    case 'page-events':
      return tab.takeInHandover(event.events, event.page);
  }
}
