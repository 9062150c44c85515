import { clip, printable } from '../common/text.ts';
import type { Suggestion } from '../protocol/owner/library.ts';
import { Gdk, Gtk } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import { Suggestions } from './suggestions.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';
import { box, button, iconButton, styled } from './widgets.ts';

const MAX_TYPED_CHARS = 500;
const TYPING_PAUSE_MS = 30;

/** Back, forward, reload, the address bar, and the sign that an agent is at work. */
export class Toolbar {
  readonly widget: Gtk.Box;
  readonly suggestions = new Suggestions((url) => this.go(url));
  private readonly back = iconButton('go-previous', 'Back (Alt+Left)', () => this.press('back'));
  private readonly forward = iconButton('go-next', 'Forward (Alt+Right)', () => this.press('forward'));
  private readonly reload = iconButton('view-refresh', 'Reload (Ctrl+R)', () =>
    this.press(this.tabs.front?.view.is_loading ? 'stop' : 'reload'),
  );
  private readonly address = new Gtk.Entry({ hexpand: true, placeholder_text: 'Search or enter an address' });
  private readonly zoom: Gtk.Button;
  private readonly agentBadge = styled(new Gtk.Label({ no_show_all: true }), 'agent-sign');
  /** The text is being set, not typed. */
  private isShowing = false;
  private shown: { tab: Tab; text: string } | undefined;

  constructor(
    private readonly tabs: Tabs,
    resetZoom: () => void,
    onTyped: (text: string) => void,
  ) {
    this.zoom = button('', resetZoom);
    this.zoom.set({ no_show_all: true, relief: Gtk.ReliefStyle.NONE, tooltip_text: 'Back to 100% (Ctrl+0)' });
    const parts = [this.back, this.forward, this.reload, this.address, this.zoom, this.agentBadge];
    this.widget = styled(box('row', parts, 4), 'toolbar-row');
    this.address.connect('activate', () => this.go(this.suggestions.chosen ?? this.address.text));
    const pause = new Timer();
    this.address.connect('changed', () => {
      this.suggestions.choose(-1);
      if (!this.address.is_focus || this.isShowing) return;
      pause.set(TYPING_PAUSE_MS, () => onTyped(this.address.text.slice(0, MAX_TYPED_CHARS)));
    });
    this.address.connect('notify::is-focus', () => this.suggestions.show([]));
    this.address.connect('key-press-event', (_, event) => {
      const key = (event as unknown as Gdk.Event).get_keyval()[1];
      if (key === Gdk.KEY_Escape) this.leaveAddress();
      else if (key === Gdk.KEY_Down || key === Gdk.KEY_Up) this.suggestions.step(key === Gdk.KEY_Down ? 1 : -1);
      else return Gdk.EVENT_PROPAGATE;
      return Gdk.EVENT_STOP;
    });
    // The first click selects the whole address, as in other browsers.
    this.address.connect('button-press-event', () => {
      const isFirst = !this.address.is_focus;
      if (isFirst) this.focusAddress();
      return isFirst;
    });
  }

  go(text: string): void {
    if (text.trim()) this.tabs.front?.report({ type: 'address-entered', text });
    this.leaveAddress();
  }

  /** Dropped if the owner has typed on, or left, meanwhile. */
  suggest(text: string, entries: Suggestion[]): void {
    if (this.address.is_focus && this.address.text.slice(0, MAX_TYPED_CHARS) === text) this.suggestions.show(entries);
  }

  focusAddress(): void {
    this.address.grab_focus();
  }

  get isBeingEdited(): boolean {
    return this.address.is_focus && this.address.text !== (this.shown?.text ?? '');
  }

  update(): void {
    const { front, all } = this.tabs;
    if (!front) return;
    const { view } = front;
    this.back.sensitive = view.can_go_back();
    this.forward.sensitive = view.can_go_forward();
    const image = this.reload.image as Gtk.Image;
    const icon = view.is_loading ? 'process-stop-symbolic' : 'view-refresh-symbolic';
    if (image.icon_name !== icon) image.icon_name = icon;
    const progress = view.is_loading ? view.estimated_load_progress : 0;
    // Setting 0 again would show an empty bar.
    if (this.address.progress_fraction !== progress) this.address.progress_fraction = progress;
    this.showAddress(front);
    const percent = `${Math.round(view.zoom_level * 100)}%`;
    // Setting a label lays the whole window out again, even where it is the same.
    if (this.zoom.label !== percent) this.zoom.set({ label: percent, visible: view.zoom_level !== 1 });

    const agentAtWork = front.agentAtWork ?? all.find((tab) => tab.agentAtWork)?.agentAtWork;
    this.agentBadge.visible = agentAtWork !== undefined;
    styled(this.widget, 'attended', front.agentAtWork !== undefined);
    if (!agentAtWork) return;
    const doing = `${agentAtWork.isActing ? 'acting' : 'reading'}${front.agentAtWork ? '' : ' in another tab'}`;
    const words = `${clip(printable(agentAtWork.agent), 24)} is ${doing}`;
    if (this.agentBadge.label !== words) this.agentBadge.label = words;
  }

  private showAddress(tab: Tab): void {
    const text = tab.url === 'about:blank' ? '' : clip(tab.url.replace(/^(https?:\/\/)[^/]*@/, '$1'), 4000);
    const isBeingEdited = this.isBeingEdited && this.shown?.tab === tab;
    if (isBeingEdited) return;
    this.isShowing = true;
    if (this.address.text !== text) this.address.text = text;
    this.isShowing = false;
    this.shown = { tab, text };
  }

  private leaveAddress(): void {
    this.suggestions.show([]);
    this.tabs.front?.view.grab_focus();
    this.update();
  }

  press(button: 'back' | 'forward' | 'reload' | 'stop'): void {
    const { front } = this.tabs;
    front?.report({ type: 'button-pressed', button });
    front?.view[
      ({ back: 'go_back', forward: 'go_forward', reload: 'reload', stop: 'stop_loading' } as const)[button]
    ]();
  }
}
