/** Opening and closing the window behind a tab. */

import { isWebUrl, parseUrl } from '../../common/address.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { TabStrip } from '../../engine/backend.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Session } from '../../webdriver/session.ts';
import type { Browser } from '../core/browser.ts';
import { asOwner, type Scope } from '../core/call-scope.ts';
import { answerDialog, readDialog } from '../core/dialogs.ts';
import { TabClosed, unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB, Tab } from '../core/tab.ts';
import { Page } from '../core/tab-channel.ts';
import { gatherEvidence } from '../observe/evidence.ts';
import { navigate } from './loads.ts';

const WINDOW_SIZE = [1280, 838] as const;
const MAX_DIALOGS_BEFORE_CLOSING = 5;
const REFRESH_WAIT_MS = 1000;

const opening = new WeakMap<Tab, Promise<void>>();
/** Each tab's window, once it has been given its size. */
const sized = new WeakMap<Tab, string>();

/** Makes sure that the browser runs and the tab has a window, and brings back the page that a lost browser showed. */
export async function ensureWindow(page: Page, { reload }: { reload: boolean }): Promise<void> {
  const { browser, tab } = page;
  const pending = opening.get(tab);
  if (pending) return pending;
  if (browser.launch && tab.handle && (tab.opener || tab.isOwners || sized.get(tab) === tab.handle)) return;
  const task = openWindow(page, reload).finally(() => opening.delete(tab));
  opening.set(tab, task);
  return task;
}

async function openWindow(page: Page, reload: boolean): Promise<void> {
  const { browser, tab, scope } = page;
  await browser.open();
  const lostUrl = tab.handle ? undefined : parseUrl(tab.url);
  if (!tab.handle) await createWindow(page);
  if (tab.handle) sized.set(tab, tab.handle);
  await furnish(page);
  if (!lostUrl || lostUrl.href === 'about:blank') return;

  // Forgotten first, so that a page which kills the browser is not loaded again and again.
  tab.url = 'about:blank';
  if (!reload || !isWebUrl(lostUrl) || !scope.access.admits(lostUrl.href)) return;
  await navigate(new Page(browser, tab, scope), lostUrl);
  tab.notices.add('This tab was loaded again.');
}

async function furnish(page: Page): Promise<void> {
  const { browser, tab } = page;
  const { tabStrip, setUserAgent, setZoom } = browser.abilities;
  if (!tabStrip) return page.command((driver) => driver.setWindowRect(null, null, ...WINDOW_SIZE)).then(() => {});
  await page.syncTabs();
  await page.withHandle(async (handle) => {
    if (tab === browser.tabs.active) await tabStrip.bringToFront(handle);
    if (tab.userAgent) await setUserAgent?.(handle, tab.userAgent);
    if (tab.zoom) await setZoom?.(handle, tab.zoom);
  });
}

/** The driver opens a window only from within another that answers. */
async function createWindow(page: Page): Promise<void> {
  const { browser, tab } = page;
  const launch = await browser.open();
  tab.handle = browser.tabs.takeSpare();
  if (tab.handle) return;
  const { tabStrip } = launch.abilities;
  if (tabStrip) return openInStrip(page, tabStrip);
  const usable = browser.tabs.all.filter(({ handle }) => handle && !launch.session.isStalled(handle));
  const host = usable.find(({ handle }) => handle === launch.session.currentHandle) ?? usable[0];
  if (!host) {
    browser.lose(launch);
    return createWindow(page);
  }
  try {
    // Opening a window reads nothing of its host, so that may be one which the owner has taken over.
    await new Page(browser, host, host.takeover ? asOwner(page.scope) : page.scope).withSession((session, handle) =>
      browser.windows.run(async () => {
        tab.handle = await session.openWindow(handle);
      }),
    );
  } catch (error) {
    if (!(error instanceof TabClosed)) throw error;
    return createWindow(page);
  }
  launch.noteProcesses();
}

/** The strip needs no tab that answers. */
function openInStrip({ browser, tab }: Page, strip: TabStrip): Promise<void> {
  return browser.windows.run(async () => {
    tab.handle = await strip.open();
    browser.launch?.noteProcesses();
  });
}

/** Runs `use` in a window that no agent sees, and closes it afterwards. */
export async function inHelperWindow<Result>(page: Page, use: (helper: Page) => Promise<Result>): Promise<Result> {
  const { browser, scope } = page;
  const open = async (session: Session, from: string) => {
    const handle = await session.openWindow(from);
    browser.tabs.conceal(handle);
    return handle;
  };
  const tab = new Tab(
    HELPER_TAB,
    await page.withSession((session, from) => browser.windows.run(() => open(session, from))),
  );
  tab.dialogPolicy = { action: 'dismiss', applyTo: 'all' };
  const helper = new Page(browser, tab, { ...scope, remarks: [] });
  try {
    return await use(helper);
  } finally {
    await unlessInterrupted(helper.despiteCancellation().withSession((session, handle) => session.closeWindow(handle)));
  }
}

export async function closeWindow(page: Page): Promise<void> {
  const { browser, tab, scope } = page;
  const { launch, tabs } = browser;
  page.refuseIfTakenOver();
  if (launch && tab.handle) {
    // Closing the last window would end the session, and the logins with it.
    const isLast = !tabs.all.some((other) => other !== tab && other.handle);
    const spare = isLast ? (tabs.all.find((other) => other !== tab) ?? tabs.add(undefined)) : undefined;
    for (let round = 0; ; round++) {
      try {
        if (spare) await ensureWindow(page.inTab(spare), { reload: true });
        if (tab.handle) await launch.abilities.tabStrip?.close(tab.handle);
        const isClosed =
          launch.abilities.tabStrip ||
          !tab.handle ||
          (await page.withSession((session, handle) => session.closeWindow(handle)));
        if (!isClosed) scope.remarks.push('Its page is stuck, so the window itself stays until the browser restarts.');
        break;
      } catch (error) {
        if (error instanceof TabClosed) break;
        // The first try may be what shows that the page is stuck.
        if (round === 0 && hasCode(error, 'timeout') && tab.handle && launch.session.isStalled(tab.handle)) continue;
        if (!(error instanceof ToolError) || !tab.dialog) throw error;
        if (round >= MAX_DIALOGS_BEFORE_CLOSING) {
          browser.lose(launch);
          scope.remarks.push('It opened dialogs without end, so the browser was restarted to close it.');
          break;
        }
        if (await readDialog(launch.session, tab))
          await answerDialog(launch.session, tab, { action: 'dismiss' }, 'close_tab');
      }
    }
  }
  tabs.remove(tab);
}

/** Opens a tab as the agent's current one. Gives its id, then what `load` has to say. */
export async function loadInNewTab(
  browser: Browser,
  scope: Scope,
  load?: (page: Page) => Promise<string>,
): Promise<string> {
  await browser.open();
  const { agent } = scope;
  const earlier = agent.currentTab;
  const page = new Page(browser, browser.tabs.addFor(agent), scope);
  await ensureWindow(page, { reload: false }).catch((error) => {
    browser.tabs.remove(page.tab);
    agent.currentTab = earlier;
    throw error;
  });
  if (!load) return page.tab.id;
  const loaded = await load(page).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, `${error.message} The new tab ${page.tab.id} is open, and is your current tab.`);
  });
  return [page.tab.id, loaded, ...(page.watch ? await gatherEvidence(page.watch, 0) : [])].join('\n');
}

/** Learns of new and closed windows, and of the address and title in the chosen tabs. One that is busy keeps its last. */
export async function refreshTabs(browser: Browser, scope: Scope, choose = () => browser.tabs.all): Promise<void> {
  const { session } = await browser.open();
  await new Page(browser, browser.tabs.active, scope).syncTabs();
  if (browser.abilities.tabStrip) {
    for (const tab of choose())
      if (tab.shown) Object.assign(tab, { url: tab.shown.url, title: clip(tab.shown.title, 500) });
    return;
  }
  // The agent's own tab comes last, which leaves the driver there.
  const tabs = [...choose()].sort(
    (a, b) => Number(a === scope.agent.currentTab) - Number(b === scope.agent.currentTab),
  );
  for (const tab of tabs) {
    if (!tab.handle || session.isStalled(tab.handle) || browser.tabs.all.some(({ dialog }) => dialog)) continue;
    await settlesWithin(new Page(browser, tab, scope).top.current.ping(), REFRESH_WAIT_MS, scope.signal);
  }
}
