import { PopupAllowance } from '../common/popups.ts';
import type { AgentAtWork, ViewEvent, ViewId } from '../protocol/window/messages.ts';
import { Gdk, GdkPixbuf, type Gio, GLib, Gtk, type WebKit } from './gi.ts';
import { hostIn, promiseFrom, Timer } from './gjs-helpers.ts';

const ICON_SIDE = 32;
const AWAKE_MS = 60_000;
/** Long enough for a person to notice a quick action. */
const AGENT_BADGE_MS = 1500;
const OWNER_INPUT_MS = 2000;

let lastId = 0;

/** One tab: its view, and who is using it. Only the tab in front and those that an agent needs are drawn. */
export class Tab {
  readonly id: ViewId = ++lastId;
  /** Holds the view, and its dialog above it. */
  readonly widget = new Gtk.Overlay();
  /** The addresses that the newest load went through. */
  redirectChain: string[] = [];
  /** The addresses of the last few top documents. */
  recentDocuments: string[] = [];
  /** An agent's zoom, which holds on every host. */
  fixedZoom: number | undefined;
  /** What its pages pretend, as JSON for the page script. Empty for nothing. */
  overrides = { json: '', isMocked: false };
  /** Who is at work here, or was a moment ago. */
  agentAtWork: AgentAtWork | undefined;
  /** Whether the tab may go into the window yet. A popup waits until WebKit is ready to show it. */
  isPlaced = false;
  favicon: GdkPixbuf.Pixbuf | undefined;
  answerDialog: ((accepts: boolean, text: string | null) => void) | undefined;
  /** Shared with this tab's popups, which could otherwise multiply. */
  readonly popups: PopupAllowance;
  private calls = 0;
  private readonly timers = { awake: new Timer(), sign: new Timer(), ownerInput: new Timer() };

  constructor(
    readonly view: WebKit.WebView,
    /** The tab that opened this one, until that tab closes. */
    public opener: Tab | undefined,
    readonly report: (event: ViewEvent) => void,
    private readonly onChange: () => void,
  ) {
    this.popups = opener?.popups ?? new PopupAllowance();
    // A view asks for its page's width. As the main child, it would keep the tab from being made narrower.
    this.widget.add(new Gtk.Box({ visible: true }));
    this.widget.add_overlay(view);
    view.show();
    for (const property of ['uri', 'title', 'zoom-level']) {
      view.connect(`notify::${property}`, () => {
        this.reportState();
        onChange();
      });
    }
    view.connect('notify::is-loading', () => this.reportState());
    for (const property of ['is-loading', 'estimated-load-progress']) view.connect(`notify::${property}`, onChange);
    view.connect('notify::favicon', () => this.loadFavicon());
    // The driver's input goes straight to the page, so these are a person's.
    for (const signal of ['button-press-event', 'key-press-event', 'scroll-event', 'context-menu-dismissed']) {
      view.connect(signal, () => {
        this.noteOwnerInput();
        return Gdk.EVENT_PROPAGATE;
      });
    }
  }

  get url(): string {
    // A view whose process has died has no URI.
    return this.view.uri || (this.recentDocuments.at(-1) ?? 'about:blank');
  }

  get host(): string {
    return hostIn(this.url);
  }

  get label(): string {
    const name = this.view.title || this.host || (this.url === 'about:blank' ? 'New tab' : this.url.slice(0, 100));
    return this.overrides.isMocked ? `[mocked] ${name}` : name;
  }

  get isAwake(): boolean {
    return this.timers.awake.isSet;
  }

  get isAgentActing(): boolean {
    return this.calls > 0 && this.agentAtWork?.isActing === true;
  }

  get hadOwnerInput(): boolean {
    return this.timers.ownerInput.isSet;
  }

  reportState(): void {
    const { title, zoom_level: zoom } = this.view;
    const dpi = this.view.get_screen().get_resolution();
    const textScale = dpi > 0 && Math.abs(dpi / 96 - 1) > 0.02 ? dpi / 96 : 1;
    const scale = zoom * textScale;
    this.report({
      type: 'state',
      state: {
        url: this.url,
        title: title ?? '',
        isLoading: this.view.is_loading,
        canGo: { back: this.view.can_go_back(), forward: this.view.can_go_forward() },
        zoom,
        scale,
        pixelRatio: scale * this.view.scale_factor,
      },
    });
  }

  noteOwnerInput(): void {
    this.timers.ownerInput.set(OWNER_INPUT_MS);
    this.popups.renew();
    this.report({ type: 'owner-input' });
  }

  wake(): void {
    this.timers.awake.set(AWAKE_MS, this.onChange);
    this.widget.show();
  }

  showAgent(agentAtWork: AgentAtWork | null): void {
    if (!agentAtWork) {
      if (--this.calls > 0) return;
      this.timers.sign.set(AGENT_BADGE_MS, () => {
        this.agentAtWork = undefined;
        this.onChange();
      });
      return;
    }
    this.agentAtWork = { agent: agentAtWork.agent, isActing: agentAtWork.isActing || this.isAgentActing };
    this.calls++;
    if (agentAtWork.isActing) this.popups.renew();
    this.timers.sign.clear();
    // Pages act on focus, and the owner's real focus may be in another tab or program. This takes nothing from them.
    if (agentAtWork.isActing) this.view.emit('focus-in-event', Gdk.Event.new(Gdk.EventType.FOCUS_CHANGE));
    this.onChange();
  }

  /** Gives the page a size of its own, and leaves the owner's window as it is. */
  resize(width: number, height: number): void {
    this.widget.set({ halign: Gtk.Align.START, valign: Gtk.Align.START });
    this.widget.set_size_request(width, height);
  }

  destroy(): void {
    this.answerDialog?.(false, null);
    for (const timer of Object.values(this.timers)) timer.clear();
    this.widget.destroy();
  }

  /** From the database, since gjs aborts on the null that the view's own getter can give. */
  private async loadFavicon(): Promise<void> {
    const { url } = this;
    const database = this.view.get_context().get_favicon_database();
    const surface = await promiseFrom(
      (done) => database.get_favicon(url, null, done),
      // gjs also aborts on the null that comes with this call's error.
      (result) => ((result as Gio.Task).had_error() ? undefined : database.get_favicon_finish(result)),
    ).catch(() => undefined);
    this.favicon =
      (surface && Gdk.pixbuf_get_from_surface(surface, 0, 0, surface.getWidth(), surface.getHeight())) ?? undefined;
    const small = this.favicon?.scale_simple(ICON_SIDE, ICON_SIDE, GdkPixbuf.InterpType.BILINEAR);
    if (small) this.report({ type: 'favicon', url, png: GLib.base64_encode(small.save_to_bufferv('png', [], [])[1]) });
    this.onChange();
  }
}
