import { EventEmitter } from 'node:events';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import type { BrowserStatus } from '../../protocol/owner/command-line-api.ts';
import type { Counters } from '../../store/counters.ts';
import type { CallScope } from './call-scope.ts';
import { CallsInFlight } from './calls-in-flight.ts';
import type { BrowserEvents } from './events.ts';
import type { Profile } from './profile.ts';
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
  readonly calls = new CallsInFlight();
  readonly tabs: Tabs;
  readonly refs: RefLedger;

  constructor(
    readonly profile: Profile,
    counters: Counters,
  ) {
    this.tabs = new Tabs(counters, profile);
    this.refs = new RefLedger(counters);
    followProfile(profile, this.tabs, this.events);
  }

  contextFor(tab: Tab, scope: CallScope): TabContext {
    return new TabContext(this, tab, scope);
  }

  status(): BrowserStatus {
    const { engine, state, ...rest } = this.profile.status();
    return { engine, state, tabs: this.tabs.all.length, ...rest };
  }

  /** A dead web process ends the session and no process of ours. Found out before a call, that costs it nothing. */
  async runChecked<Result>(call: () => Promise<Result>): Promise<Result> {
    const { profile, tabs, calls } = this;
    if (profile.backend && Date.now() - calls.lastEnd > FRESH_MS) await checkHealth(profile, profile.backend, tabs);
    return call().catch((error) => {
      const fullDisk =
        hasCode(error, 'browser_unavailable') && profile.status().state === 'closed' && profile.fullDisk();
      if (!fullDisk) throw error;
      const cause = `The disk is full (${fullDisk}): ask your user to free some space.`;
      throw new ToolError('browser_unavailable', `${messageOf(error)} ${cause}`);
    });
  }
}
