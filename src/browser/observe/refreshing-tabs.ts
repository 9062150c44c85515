import { settlesWithin } from '../../system/waiting.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';

const REFRESH_WAIT_MS = 1000;

/** Learns of new and closed tabs, and of the address and title in the chosen ones. One that is busy keeps its last. */
export async function refreshTabs(context: TabContext, choose = () => context.tabs.all): Promise<void> {
  const { tabs, scope } = context;
  await syncAllTabs(context);
  // The agent's own tab comes last, which leaves the backend there.
  const isOwn = (tab: Tab) => Number(tab === tabs.lastOf(scope.agent));
  for (const tab of choose().toSorted((a, b) => isOwn(a) - isOwn(b))) {
    if (tab.view) tab.noteAddress(tab.view.url, tab.view.title);
    else if (
      !tab.profile.backend?.reports.tabs &&
      tab.isResponsive &&
      !tabs.of(tab.profile).some(({ dialogs }) => dialogs.open)
    )
      await settlesWithin(context.inTab(tab).top.current.ping(), REFRESH_WAIT_MS, scope.signal);
  }
}

/** Starts no browser but the default profile's, and that only while it is the only one. No profile's fault stops the rest. */
export async function syncAllTabs(context: TabContext): Promise<void> {
  const { tabs, scope } = context;
  if (tabs.all.every(({ profile }) => profile.isDefault)) return context.syncTabs();
  const oneOfEach = new Map(tabs.all.map((tab) => [tab.profile, tab]));
  const syncing = [...oneOfEach].map(([{ backend }, tab]) => backend && context.inTab(tab).syncTabs());
  await settlesWithin(Promise.allSettled(syncing), REFRESH_WAIT_MS, scope.signal);
}
