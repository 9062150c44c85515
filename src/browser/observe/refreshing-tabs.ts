import { settlesWithin } from '../../system/waiting.ts';
import { isResponsive, showsDialog } from '../core/dialogs.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';

const REFRESH_WAIT_MS = 1000;

/** Learns of new and closed tabs, and of the address and title in the chosen ones. One that is busy keeps its last. */
export async function refreshTabs(context: TabContext, choose = () => context.tabs.all): Promise<void> {
  const { tabs, scope } = context;
  await context.syncTabs();
  // The agent's own tab comes last, which leaves the backend there.
  const isOwn = (tab: Tab) => Number(tab === tabs.lastOf(scope.agent));
  for (const tab of choose().toSorted((a, b) => isOwn(a) - isOwn(b))) {
    if (tab.view) tab.noteAddress(tab.view.url, tab.view.title);
    else if (!tab.profile.backend?.reports.tabs && isResponsive(tab) && !tabs.of(tab.profile).some(showsDialog))
      await settlesWithin(context.inTab(tab).top.current.ping(), REFRESH_WAIT_MS, scope.signal);
  }
}
