import { isWebUrl, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { refuseIfTakenOver } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import { ensureOpen } from '../navigation/opening-tabs.ts';
import type { Logins } from './logins/logins.ts';

/**
 * A new session, with nothing stored for it, is the only way to reach every site: those that only redirected, HttpOnly
 * cookies on any path, HTTP logins, IndexedDB and caches.
 */
export async function clearSession(given: TabContext, logins: Logins): Promise<void> {
  const { profile, tabs, scope } = given;
  for (const tab of tabs.of(profile)) refuseIfTakenOver(tab, scope.agent);
  await profile.whileClosed(() => logins.clear());
  await profile.open();
  for (const tab of tabs.of(profile)) {
    const context = given.inTab(tab);
    const url = parseUrl(tab.url);
    try {
      await ensureOpen(context, { reload: true });
      if (!url || !isWebUrl(url)) continue;
      // Loading the page again may have set some anew.
      await context.send((backend) => backend.deleteCookies());
      for (const kind of ['local', 'session'] as const) await context.top.current.storage(kind, 'clear', null, null);
      loginHooksOf(context)?.noteChange(url);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      scope.remarks.push(`Tab ${tab.id} did not load again (${error.code}).`);
    } finally {
      tab.notices.clear();
      if (tab !== tabs.lastOf(scope.agent))
        tab.notices.add('All cookies and storage were cleared, and this tab was loaded again.');
    }
  }
  scope.remarks.push('The tabs were loaded again, so their refs are stale.');
}
