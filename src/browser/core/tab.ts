import { clip } from '../../common/text.ts';
import type { TabEvent } from '../../engine/backend.ts';
import type { TabBackend } from '../../engine/tab-backend.ts';
import type { LoadState, ViewState } from '../../protocol/window/messages.ts';
import { Queue } from '../../system/waiting.ts';
import type { Agent } from './agent.ts';
import type { Profile } from './profile.ts';

/** The id of the tabs that the daemon opens for itself. No agent sees them. */
export const HELPER_TAB = 'helper';

/**
 * Which tab this is, where it is and whose it is. It outlasts its handle, which a browser restart takes away.
 * Dialogs, logs, emulation and take-overs keep their own state for each tab; see `stateFor`.
 */
export class Tab {
  /** Two actions at once in one tab would report each other's effects. */
  readonly actions = new Queue();
  /** Told with the next answer about this tab. */
  readonly notices = new Set<string>();
  #handle: string | undefined;
  #isClosed = false;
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

  attach(handle: string): void {
    this.#handle = handle;
  }

  detach(): void {
    this.noteAddress(this.#view?.url ?? this.url);
    this.#handle = undefined;
    this.#view = undefined;
  }

  markClosed(): void {
    this.#isClosed = true;
  }

  noteAddress(url: string, title = this.title): void {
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
