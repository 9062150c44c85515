import { parseUrl } from '../../common/address.ts';
import { SetupError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { stepZoom } from '../../common/zoom.ts';
import type { LiveState, LiveTab, OwnerInput } from '../../protocol/owner/live-api.ts';
import type { Choices } from '../../protocol/page/input.ts';
import { siteOf } from '../../store/logins/registrable-domain.ts';
import { readZooms, rememberZoom } from '../../store/profiles/zooms.ts';
import { Queue } from '../../system/waiting.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Profiles } from '../core/profiles.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { syncTabs } from '../core/tab-sync.ts';
import type { Tabs } from '../core/tabs.ts';
import { loadIfGone } from '../navigation/gone-pages.ts';
import { setHighlight } from '../observe/highlight.ts';
import { agentAtWorkIn } from './agent-sign.ts';
import { takeOver } from './handing-over.ts';
import { sendOwnerInput } from './owner-input.ts';
import { followOwnersDownloads } from './owners-downloads.ts';

/** What the owner sees of the tabs in the dashboard, and does to them there. */
export class LiveView {
  private readonly inputs = new Queue();
  /** By tab. */
  private readonly loads = new Map<string, AbortController>();
  private magnified: Map<string, number> | undefined;

  /** `contextFor` gives the owner's own use of a tab, to whom no blocked site is shut. */
  constructor(
    private readonly profiles: Profiles,
    private readonly tabs: Tabs,
    private readonly contextFor: (tab: Tab) => TabContext,
  ) {}

  async state(): Promise<Omit<LiveState, 'browser' | 'isRecording' | 'downloads'>> {
    const { profiles, tabs } = this;
    // Pages open and close tabs by themselves.
    const syncing = profiles.all.map(async (profile) => {
      const { backend, calls } = profile;
      if (backend?.isIdle && !backend.reports.tabs && !calls.isAnyRunning) await syncTabs(profile, backend, tabs);
    });
    await Promise.allSettled(syncing);
    return {
      zoomsPages: profiles.all.some(({ backend }) => backend?.ownersWindow),
      tabs: tabs.all.map((tab) => this.describe(tab)),
    };
  }

  async choose(id: string): Promise<void> {
    const tab = this.tabs.named(id);
    this.tabs.bringToFront(tab);
    await loadIfGone(this.contextFor(tab));
  }

  /** Without a window of ours, the dashboard magnifies the picture instead. */
  async zoom(id: string, direction: 1 | 0 | -1): Promise<void> {
    const { handle, url, profile } = this.tabs.named(id);
    const window = profile.backend?.ownersWindow;
    if (window && handle) return window.stepZoom(handle, direction);
    const host = parseUrl(url)?.host ?? '';
    const zoom = stepZoom(this.magnifications.get(host) ?? 1, direction);
    if (!profile.settings.ephemeral) rememberZoom(profile.paths.zooms, host, zoom);
    this.magnifications.set(host, zoom);
  }

  async find(id: string, query: string, index: number): Promise<{ count: number; index: number }> {
    const { tab, top } = this.contextFor(this.tabs.named(id));
    const found = query.trim() ? await top.current.showMatch(query, index) : undefined;
    setHighlight(tab, 'match', found?.box);
    return { count: found?.count ?? 0, index: found?.index ?? 0 };
  }

  async takeOver(id: string): Promise<void> {
    await this.choose(id);
    takeOver(this.tabs, this.tabs.named(id));
  }

  async handBack(id: string, request: number | undefined, declines = false): Promise<void> {
    const takeover = this.tabs.named(id).takeover;
    await this.inputs.drained();
    takeover?.handBack(declines ? 'declined' : 'done', request);
  }

  /** Runs a load that the owner asked for in a tab. As in any browser, it takes the place of their last one there. */
  async load<Result>(id: string, run: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    if (this.loads.has(id)) await this.stop(id);
    const cancellation = new AbortController();
    this.loads.set(id, cancellation);
    const result = await run(cancellation.signal);
    if (this.loads.get(id) === cancellation) this.loads.delete(id);
    return cancellation.signal.aborted ? undefined : result;
  }

  async stop(id: string): Promise<void> {
    this.tabs.named(id).memory.stoppedAt = Date.now();
    this.loads.get(id)?.abort();
    this.loads.delete(id);
    await unlessInterrupted(this.contextFor(this.tabs.named(id)).top.current.stopLoading());
  }

  input(id: string, events: OwnerInput[]): Promise<Choices | undefined> {
    const context = this.contextFor(this.tabs.named(id));
    const takeover = context.tab.takeover;
    if (!takeover) throw new SetupError('Take the tab over first.');
    context.tab.noteInput();
    if (events.some(({ type }) => type === 'up' || type === 'key')) followOwnersDownloads(context, takeover);
    const heardAt = Date.now();
    return this.inputs.run(() =>
      context.profile.calls.whileRunning(() => sendOwnerInput(context, takeover, events, heardAt)),
    );
  }

  async answerDialog(id: string, accepts: boolean, promptText: string | undefined): Promise<void> {
    const context = this.contextFor(this.tabs.named(id));
    await context.send(() =>
      context.tab.dialogs.answer({ action: accepts ? 'accept' : 'dismiss', promptText }, 'the owner'),
    );
  }

  async showWindow(): Promise<void> {
    const { ownersWindow } = await this.profiles.default.open();
    if (!ownersWindow)
      throw new SetupError(
        `The ${this.profiles.default.engine.name} engine has no window of ours; use "mcp-browser open".`,
      );
    if (!(await ownersWindow.present()))
      throw new SetupError('The browser runs headless, so its window can\'t be seen; use "mcp-browser open".');
  }

  private get magnifications(): Map<string, number> {
    const { settings, paths } = this.profiles.default;
    this.magnified ??= new Map(Object.entries(settings.ephemeral ? {} : readZooms(paths.zooms)));
    return this.magnified;
  }

  private describe(tab: Tab): LiveTab {
    const { url, title } = (!tab.isPageGone && tab.view) || tab;
    const [takeover, dialog, agent] = [tab.takeover, tab.dialogs.open, agentAtWorkIn(tab)];
    return {
      id: tab.id,
      url: clip(maskUserInfo(url), 4000),
      title: clip(title, 300),
      site: siteOf(url),
      ...(!tab.profile.isDefault && { profile: tab.profile.name }),
      ...(tab.overrides.isMocked && { isMocked: true }),
      isActive: tab === this.tabs.active,
      isLoading: this.loads.has(tab.id) || Boolean(tab.view?.isLoading),
      isHidden: Boolean(tab.memory.drawsNothing),
      canGo: tab.view?.canGo ?? tab.memory.history.canGo,
      page: `${tab.doc} ${clip(maskUserInfo(url), 500)}`,
      isAsleep: !tab.handle || (tab.isPageGone && !tab.view?.isLoading),
      agent: agent !== undefined && !takeover ? clip(agent, 40) : null,
      dialog: dialog ? { type: dialog.type, text: dialog.text, defaultText: dialog.defaultText } : null,
      takeover: takeover
        ? {
            askedBy: takeover.requests[0]?.agent ?? null,
            message: takeover.requests[0]?.message ?? null,
            requests: tab.lastTakeover === takeover ? [...takeover.requests] : [],
            isByScript: takeover.byScript.pointer || takeover.byScript.keys,
          }
        : null,
      zoom: tab.view?.zoom ?? this.magnifications.get(parseUrl(url)?.host ?? '') ?? 1,
    };
  }
}
