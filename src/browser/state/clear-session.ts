import { ToolError } from '../../common/errors.ts';
import { refuseIfTakenOver } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { loadIfGone } from '../navigation/gone-pages.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import type { Logins } from './logins/logins.ts';
import { webUrl } from './logins/places.ts';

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
    tab.notices.clear();
    if (tab !== given.tab) tab.notices.add('All cookies and storage were cleared, which closed the page in this tab.');
  }
  const context = given.inTab(given.tab);
  const url = webUrl(given.tab.url);
  try {
    await loadIfGone(context);
    if (!url) return;
    // Loading the page again may have set some anew.
    await context.send((backend) => backend.deleteCookies());
    for (const kind of ['local', 'session'] as const) await context.top.current.storage(kind, 'clear', null, null);
    loginHooksOf(context)?.noteChange(url);
    scope.remarks.push('This tab was loaded again, so its refs are stale.');
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    scope.remarks.push(`This tab did not load again (${error.code}).`);
  }
}
