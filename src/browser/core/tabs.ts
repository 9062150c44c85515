import { ToolError } from '../../common/errors.ts';
import { stateFor } from '../../common/state-for.ts';
import { clip } from '../../common/text.ts';
import type { Counters } from '../../store/records/counters.ts';
import type { Agent } from './agent.ts';
import type { Profile } from './profile.ts';
import { Tab } from './tab.ts';

const MAX_TABS = 100;

/** Which tabs there are, which is in front, and each agent's current one. */
export class Tabs {
  private open: Tab[] = [];
  private front: Tab | undefined;
  /** `isOwn`: the agent has navigated in that tab, or chosen it. */
  private readonly current = new WeakMap<Agent, { tab: Tab; isOwn: boolean }>();
  /** Tabs that a backend listed, and that the daemon had not asked for. */
  private readonly found = new WeakSet<Tab>();
  /** Handles that get no tab: helpers, closed tabs that the backend still lists, and a blank one to spare. */
  private readonly unlisted = stateFor<Profile, { handles: Set<string>; spare?: string | undefined }>(() => ({
    handles: new Set(),
  }));

  constructor(
    private readonly counters: Counters,
    private readonly defaultProfile: Profile,
    private readonly onRemoved: (from: Profile) => void,
  ) {}

  get all(): readonly Tab[] {
    return this.open;
  }

  /** The tab in front. There always is one: a tab without a handle gets it when it is used. */
  get active(): Tab {
    this.front ??= this.open.at(-1) ?? this.add(this.defaultProfile);
    return this.front;
  }

  of(profile: Profile): Tab[] {
    return this.open.filter((tab) => tab.profile === profile);
  }

  add(profile: Profile, handle?: string): Tab {
    const tab = new Tab(`t${this.counters.take('tab')}`, profile, handle);
    this.open.push(tab);
    this.front ??= tab;
    return tab;
  }

  addFor(agent: Agent, profile = this.defaultProfile): Tab {
    this.refuseIfFull();
    return this.choose(agent, this.add(profile));
  }

  /** As if the page had opened it, so it does not become the agent's current tab. */
  addOpenedBy(opener: Tab, agent: Agent): Tab {
    this.refuseIfFull();
    const tab = this.add(opener.profile);
    tab.noteOpener(opener);
    tab.claimFor(agent);
    return tab;
  }

  refuseIfFull(): void {
    if (this.open.length < MAX_TABS) return;
    throw new ToolError('invalid_argument', `${MAX_TABS} tabs are open, which is the most. Close some with close_tab.`);
  }

  /** Undoes `addFor`, for a tab that did not open. */
  withdraw(agent: Agent, tab: Tab, earlier: Tab | undefined): void {
    this.remove(tab);
    if (earlier) this.current.set(agent, { tab: earlier, isOwn: true });
    else this.current.delete(agent);
  }

  remove(tab: Tab): void {
    tab.markClosed();
    if (tab.handle) this.conceal(tab.profile, tab.handle);
    this.open = this.open.filter((other) => other !== tab);
    this.onRemoved(tab.profile);
    if (this.front !== tab) return;
    this.front = undefined;
    const next = tab.opener?.isClosed === false ? tab.opener : this.open.at(-1);
    if (next) this.bringToFront(next);
  }

  /** The owner has put it in front. */
  noteFront(tab: Tab): void {
    this.front = tab;
  }

  bringToFront(tab: Tab): void {
    if (this.front !== tab && tab.handle) tab.profile.backend?.ownersWindow?.bringToFront(tab.handle).catch(() => {});
    this.front = tab;
  }

  conceal(profile: Profile, handle: string): void {
    this.unlisted(profile).handles.add(handle);
  }

  /** Unless there is no tab at all, the backend's first waits for whichever tab needs one, such as a lost one. */
  noteFirstHandle(profile: Profile, handle: string | undefined): void {
    if (profile.isDefault && this.open.length === 0) this.add(profile, handle);
    else if (handle) {
      this.conceal(profile, handle);
      this.unlisted(profile).spare = handle;
    }
  }

  takeSpare(profile: Profile): string | undefined {
    const { spare } = this.unlisted(profile);
    this.unlisted(profile).spare = undefined;
    return spare;
  }

  /** The owner has begun to use the handle that was waiting for a tab. */
  adoptSpare(profile: Profile, handle: string): Tab | undefined {
    if (this.unlisted(profile).spare !== handle) return undefined;
    this.front = this.add(profile, this.takeSpare(profile));
    this.front.noteOpener(undefined, true);
    return this.front;
  }

  /** Brings the list in line with a backend's. */
  match(profile: Profile, handles: string[], reportsOpeners: boolean): void {
    const known = this.of(profile);
    for (const tab of known) if (tab.handle && !handles.includes(tab.handle)) this.remove(tab);
    // A sign-in may go on in a popup, so one of unknown origin belongs to a tab that the owner has taken over.
    const taken = reportsOpeners ? undefined : [this.front, ...known].find((tab) => tab?.takeover);
    const unlisted = this.unlisted(profile).handles;
    for (const handle of unlisted) if (!handles.includes(handle)) unlisted.delete(handle);
    for (const handle of handles) {
      if (unlisted.has(handle) || this.withHandle(handle) || this.open.length >= MAX_TABS) continue;
      const popup = this.add(profile, handle);
      popup.noteOpener(taken);
      this.found.add(popup);
    }
  }

  isUnusedPopup(tab: Tab): boolean {
    return this.found.has(tab) && !tab.holder && !tab.lastTakeover && tab.lastInputAt === 0;
  }

  /** Among a backend's handles, whether or not they have a tab yet. */
  countUnusedPopups(profile: Profile, handles: string[]): number {
    return handles.filter((handle) => {
      const tab = this.withHandle(handle);
      return tab ? this.isUnusedPopup(tab) : !this.unlisted(profile).handles.has(handle);
    }).length;
  }

  withHandle(handle: string | undefined): Tab | undefined {
    return handle === undefined ? undefined : this.open.find((tab) => tab.handle === handle);
  }

  named(id: string): Tab {
    const tab = this.open.find((each) => each.id === id.trim());
    if (tab) return tab;
    const ids = this.open.map((each) => each.id).join(', ');
    throw new ToolError('not_found', `There is no tab "${clip(id, 40)}". The open tabs are ${ids}; see list_tabs.`);
  }

  /** The agent's current tab as it stands, which may be closed or not chosen yet. */
  lastOf(agent: Agent): Tab | undefined {
    return this.current.get(agent)?.tab;
  }

  /** Fails once if the agent's tab was closed under it, so that a call meant for that page doesn't reach another. */
  currentOf(agent: Agent): Tab {
    const { tab, isOwn } = this.current.get(agent) ?? { tab: this.forNewcomer(), isOwn: false };
    this.current.set(agent, { tab, isOwn });
    if (!tab.isClosed) return tab;
    const next = this.moveOn(agent);
    throw new ToolError(
      'not_found',
      `Your tab ${tab.id} was closed, and ${nameAfter(next, tab)} is now your current tab. See list_tabs.`,
    );
  }

  /** The active tab, unless that would put the agent into another's profile unawares. */
  private forNewcomer(): Tab {
    const { active, defaultProfile } = this;
    return active.profile.isDefault ? active : (this.of(defaultProfile).at(-1) ?? this.add(defaultProfile));
  }

  /** An agent's first navigation must not replace a page that someone else is using. */
  forNavigation(agent: Agent): Tab {
    const last = this.lastOf(agent);
    // The agent must hear of it before it goes on as somebody else.
    const movesOn = last?.isClosed && this.successorOf(agent).profile === last.profile;
    const tab = movesOn ? this.moveOn(agent) : this.currentOf(agent);
    if (this.current.get(agent)?.isOwn) return tab;
    if (!tab.profile.isDefault) return this.addFor(agent, movesOn ? tab.profile : this.defaultProfile);
    const isTaken = tab.holder ? tab.holder !== agent && tab.holder.isConnected() : tab.url !== 'about:blank';
    return isTaken || tab.takeover ? this.addFor(agent) : this.choose(agent, tab);
  }

  choose(agent: Agent, tab: Tab): Tab {
    this.current.set(agent, { tab, isOwn: true });
    tab.claimFor(agent);
    // No agent takes the view from an owner who is typing in it.
    if (agent.isOwner || !this.front?.takeover) this.bringToFront(tab);
    return tab;
  }

  /** Gives an agent whose tab is closed another. */
  moveOn(agent: Agent): Tab {
    const tab = this.successorOf(agent);
    this.current.set(agent, { tab, isOwn: tab.holder === agent });
    return tab;
  }

  /** The closed tab's opener, one of the agent's own, or the active one. */
  private successorOf(agent: Agent): Tab {
    const { opener, profile } = this.lastOf(agent) ?? {};
    if (opener?.isClosed === false) return opener;
    const own = this.open.filter((tab) => tab.holder === agent);
    return own.findLast((tab) => tab.profile === profile) ?? own.at(-1) ?? this.active;
  }
}

/** A tab's id, with its profile where that is another than the earlier tab's. */
export function nameAfter(tab: Tab, earlier: Tab): string {
  return tab.profile === earlier.profile ? tab.id : `${tab.id} (in the profile ${tab.profile.name})`;
}
