/** Opening and closing the window behind a tab. */

import { isWebUrl, parseUrl } from '../../common/address.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { TabStrip } from '../../engine/backend.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Session } from '../../webdriver/session.ts';
import type { Browser } from '../core/browser.ts';
import { asOwner, type CallScope } from '../core/call-scope.ts';
import { answerDialog, readDialog } from '../core/dialogs.ts';
import { TabClosed, unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB, Tab } from '../core/tab.ts';
import { TabContext } from '../core/tab-channel.ts';
import { gatherEvidence } from '../observe/evidence.ts';
import { navigate } from './loads.ts';

const WINDOW_SIZE = [1280, 838] as const;
const MAX_DIALOGS_BEFORE_CLOSING = 5;
const REFRESH_WAIT_MS = 1000;

const opening = new WeakMap<Tab, Promise<void>>();
/** Each tab's window, once it has been given its size. */
const sized = new WeakMap<Tab, string>();

/** Makes sure that the browser runs and the tab has a window, and brings back the page that a lost browser showed. */
export async function ensureOpen(context: TabContext, { reload }: { reload: boolean }): Promise<void> {
  const { browser, tab } = context;
  const pending = opening.get(tab);
  if (pending) return pending;
  if (browser.launch && tab.handle && (tab.opener || tab.isOwners || sized.get(tab) === tab.handle)) return;
  const task = openWindow(context, reload).finally(() => opening.delete(tab));
  opening.set(tab, task);
  return task;
}

async function openWindow(context: TabContext, reload: boolean): Promise<void> {
  const { browser, tab, scope } = context;
  await browser.open();
  const lostUrl = tab.handle ? undefined : parseUrl(tab.url);
  if (!tab.handle) await createWindow(context);
  if (tab.handle) sized.set(tab, tab.handle);
  await furnish(context);
  if (!lostUrl || lostUrl.href === 'about:blank') return;

  // Forgotten first, so that a page which kills the browser is not loaded again and again.
  tab.url = 'about:blank';
  if (!reload || !isWebUrl(lostUrl) || !scope.policy.admits(lostUrl.href)) return;
  await navigate(new TabContext(browser, tab, scope), lostUrl);
  tab.notices.add('This tab was loaded again.');
}

async function furnish(context: TabContext): Promise<void> {
  const { browser, tab } = context;
  const { tabStrip, setUserAgent, setZoom } = browser.abilities;
  if (!tabStrip) return context.command((driver) => driver.setWindowRect(null, null, ...WINDOW_SIZE)).then(() => {});
  await context.syncTabs();
  await context.withHandle(async (handle) => {
    if (tab === browser.tabs.active) await tabStrip.bringToFront(handle);
    if (tab.userAgent) await setUserAgent?.(handle, tab.userAgent);
    if (tab.zoom) await setZoom?.(handle, tab.zoom);
  });
}

/** The driver opens a window only from within another that answers. */
async function createWindow(context: TabContext): Promise<void> {
  const { browser, tab } = context;
  const launch = await browser.open();
  tab.handle = browser.tabs.takeSpare();
  if (tab.handle) return;
  const { tabStrip } = launch.abilities;
  if (tabStrip) return openInStrip(context, tabStrip);
  const usable = browser.tabs.all.filter(({ handle }) => handle && !launch.session.isStalled(handle));
  const host = usable.find(({ handle }) => handle === launch.session.currentHandle) ?? usable[0];
  if (!host) {
    browser.lose(launch);
    return createWindow(context);
  }
  try {
    // Opening a window reads nothing of its host, so that may be one which the owner has taken over.
    await new TabContext(browser, host, host.takeover ? asOwner(context.scope) : context.scope).withSession(
      (session, handle) =>
        browser.windows.run(async () => {
          tab.handle = await session.openWindow(handle);
        }),
    );
  } catch (error) {
    if (!(error instanceof TabClosed)) throw error;
    return createWindow(context);
  }
  launch.noteProcesses();
}

/** The strip needs no tab that answers. */
function openInStrip({ browser, tab }: TabContext, strip: TabStrip): Promise<void> {
  return browser.windows.run(async () => {
    tab.handle = await strip.open();
    browser.launch?.noteProcesses();
  });
}

/** Runs `use` in a window that no agent sees, and closes it afterwards. */
export async function inHelperTab<Result>(
  context: TabContext,
  use: (helper: TabContext) => Promise<Result>,
): Promise<Result> {
  const { browser, scope } = context;
  const open = async (session: Session, from: string) => {
    const handle = await session.openWindow(from);
    browser.tabs.conceal(handle);
    return handle;
  };
  const tab = new Tab(
    HELPER_TAB,
    await context.withSession((session, from) => browser.windows.run(() => open(session, from))),
  );
  tab.dialogPolicy = { action: 'dismiss', applyTo: 'all' };
  const helper = new TabContext(browser, tab, { ...scope, remarks: [] });
  try {
    return await use(helper);
  } finally {
    await unlessInterrupted(helper.despiteCancellation().withSession((session, handle) => session.closeWindow(handle)));
  }
}

export async function closeWindow(context: TabContext): Promise<void> {
  const { browser, tab, scope } = context;
  const { launch, tabs } = browser;
  context.refuseIfTakenOver();
  if (launch && tab.handle) {
    // Closing the last window would end the session, and the logins with it.
    const isLast = !tabs.all.some((other) => other !== tab && other.handle);
    const spare = isLast ? (tabs.all.find((other) => other !== tab) ?? tabs.add(undefined)) : undefined;
    for (let round = 0; ; round++) {
      try {
        if (spare) await ensureOpen(context.inTab(spare), { reload: true });
        if (tab.handle) await launch.abilities.tabStrip?.close(tab.handle);
        const isClosed =
          launch.abilities.tabStrip ||
          !tab.handle ||
          (await context.withSession((session, handle) => session.closeWindow(handle)));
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
  scope: CallScope,
  load?: (context: TabContext) => Promise<string>,
): Promise<string> {
  await browser.open();
  const { agent } = scope;
  const earlier = agent.currentTab;
  const context = new TabContext(browser, browser.tabs.addFor(agent), scope);
  await ensureOpen(context, { reload: false }).catch((error) => {
    browser.tabs.remove(context.tab);
    agent.currentTab = earlier;
    throw error;
  });
  if (!load) return context.tab.id;
  const loaded = await load(context).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, `${error.message} The new tab ${context.tab.id} is open, and is your current tab.`);
  });
  return [context.tab.id, loaded, ...(context.watch ? await gatherEvidence(context.watch, 0) : [])].join('\n');
}

/** Learns of new and closed windows, and of the address and title in the chosen tabs. One that is busy keeps its last. */
export async function refreshTabs(browser: Browser, scope: CallScope, choose = () => browser.tabs.all): Promise<void> {
  const { session } = await browser.open();
  await new TabContext(browser, browser.tabs.active, scope).syncTabs();
  if (browser.abilities.tabStrip) {
    for (const tab of choose())
      if (tab.view) Object.assign(tab, { url: tab.view.url, title: clip(tab.view.title, 500) });
    return;
  }
  // The agent's own tab comes last, which leaves the driver there.
  const tabs = [...choose()].sort(
    (a, b) => Number(a === scope.agent.currentTab) - Number(b === scope.agent.currentTab),
  );
  for (const tab of tabs) {
    if (!tab.handle || session.isStalled(tab.handle) || browser.tabs.all.some(({ dialog }) => dialog)) continue;
    await settlesWithin(new TabContext(browser, tab, scope).top.current.ping(), REFRESH_WAIT_MS, scope.signal);
  }
}
