import { isWebUrl, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import { TabContext } from '../core/tab-channel.ts';
import { ensureOpen } from '../navigation/opening-tabs.ts';

/**
 * A new session, with nothing stored for it, is the only way to reach every site: those that only redirected, HttpOnly
 * cookies on any path, HTTP logins, IndexedDB and caches.
 */
export async function clearSession(browser: Browser, scope: CallScope): Promise<void> {
  for (const tab of browser.tabs.all) new TabContext(browser, tab, scope).refuseIfTakenOver();
  await browser.whileClosed(() => browser.logins.clear());
  await browser.open();
  for (const tab of browser.tabs.all) {
    const context = new TabContext(browser, tab, scope);
    const url = parseUrl(tab.url);
    try {
      await ensureOpen(context, { reload: true });
      if (!url || !isWebUrl(url)) continue;
      // Loading the page again may have set some anew.
      await context.command((driver) => driver.deleteAllCookies());
      for (const kind of ['local', 'session'] as const) await context.top.current.storage(kind, 'clear', null, null);
      browser.logins.pages?.noteChange(url);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      scope.remarks.push(`Tab ${tab.id} did not load again (${error.code}).`);
    } finally {
      tab.notices.clear();
      if (tab !== scope.agent.currentTab)
        tab.notices.add('All cookies and storage were cleared, and this tab was loaded again.');
    }
  }
  scope.remarks.push('The tabs were loaded again, so their refs are stale.');
}
