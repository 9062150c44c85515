import { repeat } from '../../system/repeat.ts';
import type { Profile } from '../core/profile.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Tabs } from '../core/tabs.ts';
import { refreshTabs } from '../observe/refreshing-tabs.ts';

const LONGEST_CHECK_MS = 5000;

interface Parts {
  profile: Profile;
  tabs: Tabs;
  contextFor(tab: Tab): TabContext;
  /** When a call last ran, or the dashboard last asked for a picture. */
  lastUseAt(): number;
  saveLogins(): Promise<void>;
}

/** Closes a browser that neither an agent nor its owner has used for a while. The next call opens it again. */
export function releaseWhenIdle(
  { profile, tabs, contextFor, lastUseAt, saveLogins }: Parts,
  idleMs: number,
): () => void {
  const isIdle = () => {
    const lastInputs = tabs.of(profile).map((tab) => tab.lastInputAt);
    const isBusy =
      Boolean(profile.backend?.heldDownloads?.().length) || tabs.of(profile).some(({ takeover }) => takeover);
    return !isBusy && Date.now() - Math.max(lastUseAt(), ...lastInputs) >= idleMs;
  };
  const check = async () => {
    const { backend } = profile;
    if (!backend || !isIdle()) return;
    // The owner may be busy in a tab that nothing has looked at, and each tab must come back at its latest address.
    await refreshTabs(contextFor(tabs.active), () => tabs.of(profile)).catch(() => {});
    await saveLogins();
    if (isIdle()) profile.lose(backend, 'The browser was closed while idle, and has opened again.');
  };
  return repeat(check, Math.min(idleMs / 4, LONGEST_CHECK_MS));
}
