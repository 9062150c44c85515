import { repeat } from '../../system/repeat.ts';
import type { Profile } from '../core/profile.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { checkHealth } from '../core/tab-sync.ts';
import type { Tabs } from '../core/tabs.ts';
import { unclaimedDownloads } from './download-claims.ts';
import { hasStaleOverrides, spreadOverrides } from './spreading-overrides.ts';

const COLLECT_MS = 150;
const HEALTH_CHECK_MS = 1000;
const TIDY_MS = 6000;

/** The work that goes on between calls. Gives the function that stops it. */
export function startBackgroundChecks(profile: Profile, tabs: Tabs, contextFor: (tab: Tab) => TabContext): () => void {
  /**
   * Brings the page script to documents that a page loads by itself, and collects what it has gathered.
   * It stays in the backend's current tab: turning to another would raise windows, and move the focus within pages.
   */
  const collect = async () => {
    const { backend } = profile;
    const tab = backend?.isIdle && !backend.runsScriptEarly ? tabs.withHandle(backend.currentHandle) : undefined;
    if (tab?.backend?.isStuck === false) await contextFor(tab).top.current.ping();
  };
  const check = async () => {
    const { backend } = profile;
    if (backend && !backend.reports.tabs) await checkHealth(profile, backend, tabs);
  };
  /** Mocks end with their agent, which makes no call to say so. */
  const endMocks = async () => {
    for (const tab of profile.backend && !profile.calls.isAnyRunning ? tabs.of(profile).filter(hasStaleOverrides) : [])
      await spreadOverrides(contextFor(tab)).catch(() => {});
  };
  const tidy = async () => profile.backend?.tidy(unclaimedDownloads(profile));
  const stops = [
    repeat(collect, COLLECT_MS),
    repeat(check, HEALTH_CHECK_MS),
    repeat(endMocks, HEALTH_CHECK_MS),
    repeat(tidy, TIDY_MS),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
