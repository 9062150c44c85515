import type { ViewId } from '../protocol/window/messages.ts';
import { showDialogs } from './dialogs.ts';
import { collectSoon, releaseReturned } from './garbage-collection.ts';
import { WebKit } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import type { DaemonLink } from './link.ts';
import { followLoads } from './loads.ts';
import { createUserScripts, injectViewId } from './page-scripts.ts';
import { followRequests } from './requests.ts';
import { Tab } from './tab.ts';
import { reportVisits } from './visits.ts';
import type { Zooms } from './zooms.ts';

const MAX_TABS = 100;
const MAX_REMEMBERED = 20;

/** Which tabs there are, and which is in front. */
export class Tabs {
  all: Tab[] = [];
  front: Tab | undefined;
  onChange = () => {};
  /** The addresses of tabs that the owner closed. */
  private closed: string[] = [];
  readonly scripts: WebKit.UserContentManager;

  constructor(
    private readonly context: WebKit.WebContext,
    private readonly link: DaemonLink,
    private readonly zooms: Zooms,
  ) {
    this.scripts = createUserScripts(link.setup.pageScript, () => this.all);
  }

  withId(id: ViewId): Tab {
    const tab = this.all.find((each) => each.id === id);
    if (!tab) throw new Error('the tab is closed');
    return tab;
  }

  openForDriver(): Tab {
    const tab = this.add({ isOwners: false });
    // Until its first load a view has no process, and its document fires no events.
    tab.view.load_uri('about:blank');
    tab.wake();
    return tab;
  }

  openForOwner(url = 'about:blank', { inFront = true } = {}): void {
    if (this.all.length >= MAX_TABS) return;
    const tab = this.add({ isOwners: true });
    tab.view.load_uri(url);
    if (inFront) this.choose(tab);
  }

  reopenClosed(): void {
    const url = this.closed.pop();
    if (url) this.openForOwner(url);
  }

  bringToFront(tab: Tab): void {
    this.front = tab;
    this.onChange();
  }

  /** For the owner's own choice, which the daemon must hear of. */
  choose(tab: Tab | undefined): void {
    if (!tab) return;
    this.bringToFront(tab);
    tab.report({ type: 'chosen' });
  }

  closeForOwner(tab: Tab): void {
    // The driver needs one window to open others from.
    if (this.all.length === 1) this.openForOwner();
    if (tab.host) this.closed = [...this.closed.slice(-MAX_REMEMBERED), tab.url];
    if (tab === this.front) this.choose(this.successorOf(tab));
    this.close(tab);
  }

  close(tab: Tab): void {
    if (!this.all.includes(tab)) return;
    if (tab === this.front) this.front = this.successorOf(tab);
    this.all = this.all.filter((other) => other !== tab);
    for (const other of this.all) if (other.opener === tab) other.opener = undefined;
    tab.destroy();
    collectSoon();
    tab.report({ type: 'closed' });
    this.onChange();
  }

  private successorOf(tab: Tab): Tab | undefined {
    const index = this.all.indexOf(tab);
    return this.all.find((each) => each === tab.opener) ?? this.all[index + 1] ?? this.all[index - 1];
  }

  private add({ opener, isOwners }: { opener?: Tab; isOwners: boolean }): Tab {
    const view = new WebKit.WebView({
      ...(opener ? { related_view: opener.view } : { web_context: this.context, is_controlled_by_automation: true }),
      user_content_manager: this.scripts,
      settings: new WebKit.Settings({
        enable_developer_extras: false,
        javascript_can_open_windows_automatically: true,
        ...(opener && { user_agent: opener.view.get_settings().get_user_agent() }),
      }),
    });
    const tab: Tab = new Tab(
      view,
      opener,
      (event) => this.link.send({ ...event, view: tab.id }),
      () => this.onChange(),
    );
    followLoads(tab, {
      onDocument: () => {
        injectViewId(tab);
        this.zooms.applyTo(tab);
        // The last document may have had a process of its own.
        collectSoon();
      },
      openBehind: (url) => this.openForOwner(url, { inFront: false }),
    });
    reportVisits(tab);
    followRequests(tab);
    showDialogs(tab);
    view.connect('close', () => this.close(tab));
    view.connect('create', () => this.openPopup(tab));
    // The print panel would wait for a person.
    view.connect('print', () => !tab.hadOwnerInput);
    tab.isPlaced = !opener;
    this.all.push(tab);
    this.front ??= tab;
    tab.report({ type: 'opened', opener: opener?.id, isOwners });
    tab.reportState();
    this.onChange();
    return tab;
  }

  private openPopup(opener: Tab): WebKit.WebView | null {
    if (this.all.length >= MAX_TABS || !opener.popups.take()) return null;
    const isOwners = opener.hadOwnerInput && !opener.isAgentActing;
    const popup = this.add({ opener, isOwners });
    // Until then WebKit would give the whole window the size that the page asks for its popup.
    popup.view.connect('ready-to-show', () => {
      popup.isPlaced = true;
      if (isOwners) this.choose(popup);
      else popup.wake();
      this.onChange();
    });
    popup.view.connect('destroy', () => new Timer().set(0, () => releaseReturned(popup.view)));
    return popup.view;
  }
}
