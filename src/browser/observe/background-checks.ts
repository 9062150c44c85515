import { type BrowserEvents, listenWhileOpen } from '../core/events.ts';
import type { Profile } from '../core/profile.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { checkHealth } from '../core/tab-sync.ts';
import type { Tabs } from '../core/tabs.ts';
import { unclaimedDownloads } from './download-claims.ts';
import { hasStaleOverrides, spreadOverrides } from './override-reach.ts';

const COLLECTING = { briskMs: 150, quietMs: 4000 };
const HEALTH_CHECKS = { briskMs: 1000, quietMs: 15_000 };
const ENDING_MOCKS = { briskMs: 1000, quietMs: 3000 };
const TIDYING = { briskMs: 6000, quietMs: 30_000 };
/** A person pauses between clicks, and a page that has loaded by itself may be one of a chain. */
const BRISK_AFTER_MS = { input: 15_000, load: 3000 };

/** The work that goes on between calls. Gives the function that stops it. */
export function startBackgroundChecks(
  profile: Profile,
  { tabs, events }: { tabs: Tabs; events: BrowserEvents },
  contextFor: (tab: Tab) => TabContext,
): () => void {
  const { pace } = profile;
  quickenWithUse(profile, events);
  /**
   * Brings the page script to documents that a page loads by itself, and collects what it has gathered.
   * It stays in the backend's current tab: turning to another would raise windows, and move the focus within pages.
   */
  const collect = async () => {
    const { backend } = profile;
    const tab = backend?.isIdle && !backend.runsScriptEarly ? tabs.withHandle(backend.currentHandle) : undefined;
    if (tab?.backend?.isStuck !== false) return;
    const context = contextFor(tab);
    // Any command collects, such as the look for a changed login.
    if (pace.isBrisk || Date.now() - context.tab.memory.lastCommandAt >= pace.intervalOf(COLLECTING))
      await context.top.current.ping();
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
    pace.repeat(collect, COLLECTING),
    pace.repeat(check, HEALTH_CHECKS),
    pace.repeat(endMocks, ENDING_MOCKS),
    pace.repeat(tidy, TIDYING),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

/** Calls quicken the pace by themselves. This is for what happens without one. */
function quickenWithUse(profile: Profile, events: BrowserEvents): void {
  const documents = new WeakMap<Tab, string | undefined>();
  listenWhileOpen(profile, events, 'answer', (tab, { doc }, hadInput) => {
    const isNew = documents.get(tab) !== doc;
    documents.set(tab, doc);
    if (tab.profile !== profile || profile.calls.isAnyRunning) return;
    if (hadInput || isNew) profile.pace.quickenFor(BRISK_AFTER_MS[hadInput ? 'input' : 'load']);
  });
}
