import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Counters } from '../../store/counters.ts';
import { type Agent, type PasswordListener, Tab } from './tab.ts';

const MAX_TABS = 100;

/** Which tabs there are, and whose current tab each is. It sends no command. */
export class Tabs {
  /** Hears when the daemon, and not the owner, puts another tab in front. */
  onFront: (tab: Tab) => void = () => {};
  onOwnersPassword: PasswordListener = () => {};
  private open: Tab[] = [];
  private front: Tab | undefined;
  private spare: string | undefined;
  /** Windows that were closed for the agent, and that the driver still lists or could not reach. */
  private readonly retired = new Set<string>();

  constructor(private readonly counters: Counters) {}

  get all(): readonly Tab[] {
    return this.open;
  }

  /** The tab in front. There always is one: a tab without a window gets it when it is used. */
  get active(): Tab {
    this.front ??= this.open.at(-1) ?? this.add(undefined);
    return this.front;
  }

  add(handle: string | undefined): Tab {
    const tab = new Tab(`t${this.counters.take('tab')}`, handle, (...told) => this.onOwnersPassword(...told));
    this.open.push(tab);
    this.front ??= tab;
    return tab;
  }

  addFor(agent: Agent): Tab {
    if (this.open.length >= MAX_TABS) {
      throw new ToolError(
        'invalid_argument',
        `${MAX_TABS} tabs are open, which is the most. Close some with close_tab.`,
      );
    }
    return this.choose(agent, this.add(undefined));
  }

  remove(tab: Tab): void {
    tab.isClosed = true;
    if (tab.handle) this.retired.add(tab.handle);
    this.open = this.open.filter((other) => other !== tab);
    if (this.front !== tab) return;
    this.front = tab.opener?.isClosed === false ? tab.opener : this.open.at(-1);
    if (this.front) this.onFront(this.front);
  }

  noteFront(tab: Tab): void {
    this.front = tab;
  }

  /** Keeps a window of the daemon's own out of the list. */
  conceal(handle: string): void {
    this.retired.add(handle);
  }

  keepSpare(handle: string): void {
    this.conceal(handle);
    this.spare = handle;
  }

  takeSpare(): string | undefined {
    const { spare } = this;
    this.spare = undefined;
    return spare;
  }

  /** The owner has begun to use the window that was waiting for a tab. */
  adoptSpare(handle: string): Tab | undefined {
    if (this.spare !== handle) return undefined;
    this.front = Object.assign(this.add(this.takeSpare()), { isOwners: true });
    return this.front;
  }

  /** Brings the list in line with the driver's windows. */
  match(handles: string[]): void {
    for (const tab of this.open) if (tab.handle && !handles.includes(tab.handle)) this.remove(tab);
    for (const handle of this.retired) if (!handles.includes(handle)) this.retired.delete(handle);
    for (const handle of handles) {
      if (!this.retired.has(handle) && !this.withHandle(handle) && this.open.length < MAX_TABS)
        this.add(handle).wasFound = true;
    }
  }

  /** Among the driver's windows, whether or not they are listed yet. */
  countUnusedPopups(handles: string[]): number {
    return handles.filter((handle) => this.withHandle(handle)?.isUnusedPopup ?? !this.retired.has(handle)).length;
  }

  /** Plain WebDriver doesn't tell whose a popup is, and a sign-in may go on there. So it is the owner's. */
  giveNewToTakeover(known: Tab[]): void {
    const taken = [this.front, ...known].find((tab) => tab?.takeover);
    for (const popup of taken ? this.open.filter((tab) => !known.includes(tab)) : []) popup.opener = taken;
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

  /** Fails once if the agent's tab was closed under it, so that a call meant for that page doesn't reach another. */
  currentOf(agent: Agent): Tab {
    const tab = agent.currentTab ?? this.active;
    agent.currentTab = tab;
    if (!tab.isClosed) return tab;
    const next = this.moveOn(agent);
    throw new ToolError(
      'not_found',
      `Your tab ${tab.id} was closed, and ${next.id} is now your current tab. See list_tabs.`,
    );
  }

  /** An agent's first navigation must not replace a page that someone else is using. */
  forNavigation(agent: Agent): Tab {
    const tab = agent.currentTab?.isClosed ? this.moveOn(agent) : this.currentOf(agent);
    if (agent.hasOwnTab) return tab;
    const isTaken = tab.holder ? tab.holder !== agent && tab.holder.isConnected() : tab.url !== 'about:blank';
    return isTaken || tab.takeover ? this.addFor(agent) : this.choose(agent, tab);
  }

  choose(agent: Agent, tab: Tab): Tab {
    agent.currentTab = tab;
    agent.hasOwnTab = true;
    if (!tab.holder?.isConnected()) tab.holder = agent;
    // No agent takes the view from an owner who is typing in it.
    if (agent.isOwner || !this.front?.takeover) this.bringToFront(tab);
    return tab;
  }

  bringToFront(tab: Tab): void {
    if (this.front !== tab) this.onFront(tab);
    this.front = tab;
  }

  /** Gives an agent whose tab is closed another: its opener, one of the agent's own, or the active one. */
  moveOn(agent: Agent): Tab {
    const opener = agent.currentTab?.opener;
    const own = opener?.isClosed === false ? opener : this.open.findLast((tab) => tab.holder === agent);
    agent.currentTab = own ?? this.active;
    agent.hasOwnTab = own?.holder === agent;
    return agent.currentTab;
  }
}
