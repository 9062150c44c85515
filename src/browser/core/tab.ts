import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { TabEvent } from '../../engine/backend.ts';
import type { TabBackend } from '../../engine/tab-backend.ts';
import type { LoadState, ViewState } from '../../protocol/window/messages.ts';
import { Queue } from '../../system/waiting.ts';
import type { Agent } from './agent.ts';
import { Emulation } from './emulation.ts';
import { TabOverrides } from './overrides.ts';
import type { Profile } from './profile.ts';
import { TabDialogs } from './tab-dialogs.ts';
import { TabLoad } from './tab-load.ts';
import { TabLogs } from './tab-logs.ts';
import { TabMemory } from './tab-memory.ts';
import { Takeover } from './takeover.ts';

/** The id of the tabs that the daemon opens for itself. No agent sees them. */
export const HELPER_TAB = 'helper';
const LATE_EVENT_MS = 3000;

/** One tab and all that is kept about it. It outlasts its handle, which a browser restart takes away. */
export class Tab {
  /** Two actions at once in one tab would report each other's effects. */
  readonly actions = new Queue();
  /** Told with the next answer about this tab. */
  readonly notices = new Set<string>();
  readonly dialogs: TabDialogs = new TabDialogs(this);
  readonly logs = new TabLogs((time) => this.isPrivateAt(time));
  readonly loading = new TabLoad();
  readonly overrides = new TabOverrides();
  readonly emulation = new Emulation();
  readonly memory = new TabMemory();
  #takeover: Takeover | undefined;
  #handle: string | undefined;
  #isClosed = false;
  #isPageGone = false;
  #page = { url: 'about:blank', title: '' };
  #doc: string | undefined;
  #proven: { url: string; site: string } | undefined;
  #view: ViewState | undefined;
  #load: LoadState = {};
  #holder: Agent | undefined;
  #opener: Tab | undefined;
  #isOwners = false;
  #input = { anyAt: 0, ownersAt: 0 };

  constructor(
    readonly id: string,
    readonly profile: Profile,
    handle: string | undefined,
  ) {
    this.#handle = handle;
  }

  /** The backend's name for the tab. Undefined until the tab is first used, and again after a restart. */
  get handle(): string | undefined {
    return this.#handle;
  }

  /** For asking what the backend can do. Commands go through a `TabContext`. */
  get backend(): TabBackend | undefined {
    return this.#handle === undefined ? undefined : this.profile.backend?.tab(this.#handle);
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** The browser that showed `url` has ended. Nothing loads it again unasked, since an address may act. */
  get isPageGone(): boolean {
    return this.#isPageGone;
  }

  /** Whether agents can see it: it is open, and no helper. */
  get isListed(): boolean {
    return this.id !== HELPER_TAB && !this.#isClosed;
  }

  get url(): string {
    return this.#page.url;
  }

  get title(): string {
    return this.#page.title;
  }

  /** The top document that last answered. */
  get doc(): string | undefined {
    return this.#doc;
  }

  /** The address that the policy goes by, for when the page can't be asked. */
  get site(): string {
    return this.#proven?.url === this.url ? this.#proven.site : this.url;
  }

  /** No engine tells which frame a dialog is from, so it may be from any of these. */
  get sites(): string[] {
    return [this.site, ...this.memory.frameSites.keys()];
  }

  /** What the backend reports, where it does. During a load, `view.url` is already the new address. */
  get view(): ViewState | undefined {
    return this.#view;
  }

  get load(): LoadState {
    return this.#load;
  }

  /** The agent that last navigated or acted here. A page with no holder is the owner's. */
  get holder(): Agent | undefined {
    return this.#holder;
  }

  get opener(): Tab | undefined {
    return this.#opener;
  }

  /** The owner opened it. */
  get isOwners(): boolean {
    return this.#isOwners;
  }

  /** When real input last reached a page here, an agent's or the owner's. */
  get lastInputAt(): number {
    return this.#input.anyAt;
  }

  /** When the backend last reported the owner's own input. */
  get ownerInputAt(): number {
    return this.#input.ownersAt;
  }

  /** Whether a command sent now can be expected to get an answer. */
  get isResponsive(): boolean {
    return this.backend?.isStuck === false && !this.dialogs.open;
  }

  /** A popup is taken over with its opener, since sign-ins go on there. */
  get takeover(): Takeover | undefined {
    return this.#takeover?.ended.aborted === false ? this.#takeover : this.opener?.takeover;
  }

  /** Its own, which may have ended. */
  get lastTakeover(): Takeover | undefined {
    return this.#takeover;
  }

  beginTakeover(): Takeover {
    this.#takeover = new Takeover(this.profile.traits.inputNeedsFocus ?? false);
    this.#takeover.ended.addEventListener('abort', this.profile.pace.hold(0));
    this.profile.emit('taken-over', this.id);
    return this.#takeover;
  }

  /** By when something happened, since events of a take-over may arrive after its end. */
  isPrivateAt(time: number): boolean {
    return Boolean(this.#takeover?.covers(time) || this.opener?.isPrivateAt(time));
  }

  attach(handle: string): void {
    this.#handle = handle;
  }

  detach({ url, title }: { url: string; title: string } = this.#view ?? this.#page): void {
    this.noteAddress(url, title);
    this.#handle = undefined;
    this.#view = undefined;
    this.#isPageGone = this.url !== 'about:blank';
  }

  /** Call before a load takes its place. */
  forgetGonePage(): void {
    if (this.#isPageGone) this.#page = { url: 'about:blank', title: '' };
    this.#isPageGone = false;
  }

  markClosed(): void {
    this.#isClosed = true;
  }

  noteAddress(url: string, title = this.title): void {
    if (this.#isPageGone && /^(about:blank)?$/.test(url)) return;
    this.#isPageGone = false;
    this.#page = { url, title: clip(title, 500) };
  }

  noteDoc(doc: string): void {
    this.#doc = doc;
  }

  noteSite(url: string, site: string): void {
    this.#proven = { url, site };
  }

  noteOpener(opener: Tab | undefined, isOwners = this.#isOwners): void {
    this.#opener ??= opener;
    this.#isOwners = isOwners;
  }

  noteInput(): void {
    this.#input.anyAt = Date.now();
  }

  /** An agent that is still connected keeps the tab. */
  claimFor(agent: Agent): void {
    if (!this.#holder?.isConnected()) this.#holder = agent;
  }

  noteReport(event: TabEvent): void {
    if (event.type === 'state') this.#view = event.state;
    if (event.type === 'load') this.#load = event.load;
    if (event.type === 'owner-input') this.#input.ownersAt = Date.now();
    if (event.type === 'owner-input' || event.type === 'address-entered') this.noteInput();
  }
}

export function refuseIfTakenOver(tab: Tab, { isOwner, isDaemon }: Agent): void {
  if (!tab.takeover || isOwner || isDaemon) return;
  throw new ToolError(
    'denied',
    `Your user has taken over tab ${tab.id}, so no agent can read it or act there. Wait for it with ask_user, or work in another tab.`,
  );
}

/** Only then may a page have a text masked, or any page could blank out what the log says of it. */
export function isOwnerTyping(tab: Tab): boolean {
  const earlier = Date.now() - LATE_EVENT_MS;
  return tab.isPrivateAt(earlier) || tab.isPrivateAt(Date.now()) || tab.ownerInputAt > earlier;
}
