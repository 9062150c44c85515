import { EventEmitter } from 'node:events';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { stateFor } from '../../common/state-for.ts';
import type { BrowserStatus } from '../../protocol/owner/command-line-api.ts';
import type { Counters } from '../../store/records/counters.ts';
import type { Agent } from './agent.ts';
import type { CallScope } from './call-scope.ts';
import type { BrowserEvents } from './events.ts';
import type { Profile } from './profile.ts';
import { Profiles } from './profiles.ts';
import { RefLedger } from './ref-ledger.ts';
import type { Tab } from './tab.ts';
import { TabContext } from './tab-context.ts';
import { checkHealth, followProfile } from './tab-sync.ts';
import { Tabs } from './tabs.ts';

/** A call that follows another this closely needs no health check of its own. */
const FRESH_MS = 20;

/** Puts the core's parts together. A feature is handed the parts that it needs, or a `TabContext`. */
export class Browser {
  readonly events: BrowserEvents = new EventEmitter();
  readonly profiles: Profiles;
  readonly tabs: Tabs;
  readonly refs: RefLedger;

  private readonly tabsToCome = stateFor((_: Profile) => ({ count: 0 }));

  constructor(defaultProfile: Profile, counters: Counters) {
    this.profiles = new Profiles(defaultProfile);
    // The next call on a profile of that name meets whatever went wrong.
    this.tabs = new Tabs(counters, defaultProfile, (profile) => void this.closeIfUnused(profile).catch(() => {}));
    this.refs = new RefLedger(counters);
    this.profiles.onEach((profile) => followProfile(profile, this.tabs, this.events));
  }

  /** The profile that a call on this tab, or else on the agent's current one, will use. */
  profileFor(agent: Agent, tabId: unknown): Profile {
    const named = typeof tabId === 'string' ? this.tabs.all.find(({ id }) => id === tabId.trim()) : undefined;
    const tab = named ?? this.tabs.lastOf(agent);
    return tab && !tab.profile.isClosing ? tab.profile : this.profiles.default;
  }

  /** Keeps the profile while `addTab` runs, and no longer if that leaves it with no tab. */
  async withProfile<Result>(name: string, addTab: (profile: Profile) => Promise<Result>): Promise<Result> {
    const profile = await this.profiles.obtain(name);
    this.tabsToCome(profile).count++;
    try {
      return await addTab(profile);
    } finally {
      this.tabsToCome(profile).count--;
      await this.closeIfUnused(profile);
    }
  }

  /** Whether closing this tab ends its profile. */
  isLastOfProfile({ profile }: Tab): boolean {
    return !profile.isDefault && this.countTabs(profile) === 1;
  }

  /** The tabs go last, since saving the logins may need them. */
  async closeProfile(profile: Profile): Promise<void> {
    await this.profiles.close(profile).finally(() => {
      for (const tab of this.tabs.of(profile)) this.tabs.remove(tab);
    });
  }

  private async closeIfUnused(profile: Profile): Promise<void> {
    if (!profile.isDefault && this.countTabs(profile) === 0) await this.closeProfile(profile);
  }

  private countTabs(profile: Profile): number {
    return this.tabs.of(profile).length + this.tabsToCome(profile).count;
  }

  contextFor(tab: Tab, scope: CallScope): TabContext {
    return new TabContext(this, tab, scope);
  }

  status(): BrowserStatus {
    // The default profile opens only once a tab needs it.
    const inUse = this.profiles.all.find((profile) => profile.status().state !== 'closed') ?? this.profiles.default;
    const { engine, state, ...rest } = inUse.status();
    return { engine, state, tabs: this.tabs.all.length, ...rest };
  }

  /** A dead web process ends the session and no process of ours. Found out before a call, that costs it nothing. */
  async checkIfRested(profile: Profile): Promise<void> {
    if (profile.backend && Date.now() - profile.calls.lastEnd > FRESH_MS)
      await checkHealth(profile, profile.backend, this.tabs);
  }

  /** Adds the cause to a call's error, where the browser has ended for want of disk space. */
  explainingLoss<Result>(profile: Profile, call: Promise<Result>): Promise<Result> {
    return call.catch((error) => {
      const fullDisk =
        hasCode(error, 'browser_unavailable') && profile.status().state === 'closed' && profile.fullDisk();
      if (!fullDisk) throw error;
      const cause = `The disk is full (${fullDisk}): ask your user to free some space.`;
      throw new ToolError('browser_unavailable', `${messageOf(error)} ${cause}`);
    });
  }
}
