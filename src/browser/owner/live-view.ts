import { parseUrl } from '../../common/address.ts';
import { SetupError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { stepZoom } from '../../common/zoom.ts';
import type { Choices, LiveState, LiveTab, OwnerInput } from '../../protocol/owner/live-api.ts';
import { readZooms, rememberZoom } from '../../store/zooms.ts';
import { Queue } from '../../system/waiting.ts';
import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import { answerDialog } from '../core/dialogs.ts';
import type { Tab } from '../core/tab.ts';
import { TabContext } from '../core/tab-channel.ts';
import { ensureOpen } from '../navigation/opening-tabs.ts';
import { handBack, takeOver } from './handing-over.ts';
import { sendOwnerInput } from './owner-input.ts';

const AGENT_LINGERS_MS = 2000;

/** What the owner sees of the tabs in the dashboard, and does to them there. */
export class LiveView {
  private readonly inputs = new Queue();
  private magnified: Map<string, number> | undefined;

  /** `scope` is the owner's, whom no blocked site is shut to. */
  constructor(
    private readonly browser: Browser,
    private readonly scope: () => CallScope,
  ) {}

  async state(): Promise<LiveState> {
    const { browser } = this;
    const { launch, tabs, abilities } = browser;
    // Only the driver knows of windows that pages have opened or closed by themselves.
    if (launch?.session.isIdle && !abilities.tabStrip && browser.logins.calls.running === 0)
      await browser.syncWindows(launch).catch(() => {});
    return {
      browser: browser.status(),
      zoomsPages: abilities.tabStrip !== undefined,
      tabs: tabs.all.map((tab) => this.describe(tab)),
    };
  }

  async choose(id: string): Promise<void> {
    const context = this.page(id);
    this.browser.tabs.bringToFront(context.tab);
    await ensureOpen(context, { reload: true });
  }

  async zoom(id: string, direction: 1 | 0 | -1): Promise<void> {
    const context = this.page(id);
    const { abilities, options } = this.browser;
    const { tabStrip } = abilities;
    if (tabStrip) return context.withHandle((handle) => tabStrip.stepZoom(handle, direction));
    const host = parseUrl(context.tab.url)?.host ?? '';
    const zoom = stepZoom(this.magnifications.get(host) ?? 1, direction);
    if (!options.settings.ephemeral) rememberZoom(options.paths.zooms, host, zoom);
    this.magnifications.set(host, zoom);
  }

  async find(id: string, query: string, index: number): Promise<{ count: number; index: number }> {
    const { tab, top } = this.page(id);
    const found = query.trim() ? await top.current.showMatch(query, index) : undefined;
    tab.highlight = found && { kind: 'match', box: found.box, at: Date.now(), url: tab.url };
    return { count: found?.count ?? 0, index: found?.index ?? 0 };
  }

  async takeOver(id: string): Promise<void> {
    await this.choose(id);
    takeOver(this.browser, this.page(id).tab).noteUse();
  }

  async handBack(id: string): Promise<void> {
    const { takeover } = this.page(id).tab;
    await this.inputs.drained();
    if (takeover) handBack(takeover);
  }

  input(id: string, events: OwnerInput[]): Promise<Choices | undefined> {
    const context = this.page(id);
    const { takeover } = context.tab;
    if (!takeover) throw new SetupError('Take the tab over first.');
    context.tab.lastInputAt = Date.now();
    return this.inputs.run(() => this.browser.logins.calls.during(() => sendOwnerInput(context, takeover, events)));
  }

  async answerDialog(id: string, accepts: boolean, promptText: string | undefined): Promise<void> {
    const context = this.page(id);
    await context.withSession((session) =>
      answerDialog(session, context.tab, { action: accepts ? 'accept' : 'dismiss', promptText }, 'the owner'),
    );
  }

  async showWindow(): Promise<void> {
    const { tabStrip } = (await this.browser.open()).abilities;
    if (!tabStrip)
      throw new SetupError(`The ${this.browser.engineName} engine has no window of ours; use "mcp-browser open".`);
    if (!(await tabStrip.present()))
      throw new SetupError('The browser runs headless, so its window can\'t be seen; use "mcp-browser open".');
  }

  private get magnifications(): Map<string, number> {
    const { settings, paths } = this.browser.options;
    this.magnified ??= new Map(Object.entries(settings.ephemeral ? {} : readZooms(paths.zooms)));
    return this.magnified;
  }

  private page(id: string): TabContext {
    return new TabContext(this.browser, this.browser.tabs.named(id), this.scope());
  }

  private describe(tab: Tab): LiveTab {
    const { url, title } = tab.view ?? tab;
    const { takeover, dialog, lastCall } = tab;
    return {
      id: tab.id,
      url: clip(maskUserInfo(url), 4000),
      title: clip(title, 300),
      isActive: tab === this.browser.tabs.active,
      isAsleep: !tab.handle,
      agent: lastCall && !takeover && Date.now() - lastCall.until < AGENT_LINGERS_MS ? clip(lastCall.agent, 40) : null,
      dialog: dialog ? { type: dialog.type, text: dialog.text } : null,
      takeover: takeover
        ? {
            askedBy: takeover.request?.agent ?? null,
            message: takeover.request?.message ?? null,
            isByScript: takeover.isByScript,
          }
        : null,
      zoom: tab.view?.zoom ?? this.magnifications.get(parseUrl(url)?.host ?? '') ?? 1,
    };
  }
}
