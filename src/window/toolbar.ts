import { clip, printable } from '../common/text.ts';
import { Gdk, Gtk } from './gi.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';
import { box, button, iconButton, styled } from './widgets.ts';

/** Back, forward, reload, the address bar, and the sign that an agent is at work. */
export class Toolbar {
  readonly widget: Gtk.Box;
  private readonly back = iconButton('go-previous', 'Back (Alt+Left)', () => this.tabs.front?.view.go_back());
  private readonly forward = iconButton('go-next', 'Forward (Alt+Right)', () => this.tabs.front?.view.go_forward());
  private readonly reload = iconButton('view-refresh', 'Reload (Ctrl+R)', () => this.reloadOrStop());
  private readonly address = new Gtk.Entry({ hexpand: true, placeholder_text: 'Search or enter an address' });
  private readonly zoom: Gtk.Button;
  private readonly sign = styled(new Gtk.Label({ no_show_all: true }), 'agent-sign');
  private shown: { tab: Tab; text: string } | undefined;

  constructor(
    private readonly tabs: Tabs,
    resetZoom: () => void,
  ) {
    this.zoom = button('', resetZoom);
    this.zoom.set({ no_show_all: true, relief: Gtk.ReliefStyle.NONE, tooltip_text: 'Back to 100% (Ctrl+0)' });
    const parts = [this.back, this.forward, this.reload, this.address, this.zoom, this.sign];
    this.widget = styled(box('row', parts, 4), 'toolbar-row');
    this.address.connect('activate', () => {
      const { text } = this.address;
      if (text.trim()) this.tabs.front?.report({ type: 'address-entered', text });
      this.leaveAddress();
    });
    this.address.connect('key-press-event', (_, event) => {
      const isEscape = (event as unknown as Gdk.Event).get_keyval()[1] === Gdk.KEY_Escape;
      if (isEscape) this.leaveAddress();
      return isEscape;
    });
    // The first click selects the whole address, as in other browsers.
    this.address.connect('button-press-event', () => {
      const isFirst = !this.address.is_focus;
      if (isFirst) this.focusAddress();
      return isFirst;
    });
  }

  focusAddress(): void {
    this.address.grab_focus();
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
    this.zoom.set({ label: `${Math.round(view.zoom_level * 100)}%`, visible: view.zoom_level !== 1 });

    const attendance = front.attendance ?? all.find((tab) => tab.attendance)?.attendance;
    this.sign.visible = attendance !== undefined;
    styled(this.widget, 'attended', front.attendance !== undefined);
    if (!attendance) return;
    const doing = `${attendance.isActing ? 'acting' : 'reading'}${front.attendance ? '' : ' in another tab'}`;
    const words = `${clip(printable(attendance.agent), 24)} is ${doing}`;
    if (this.sign.label !== words) this.sign.label = words;
  }

  private showAddress(tab: Tab): void {
    const text = tab.url === 'about:blank' ? '' : clip(tab.url.replace(/^(https?:\/\/)[^/]*@/, '$1'), 4000);
    const isBeingEdited = this.address.is_focus && this.shown?.tab === tab && this.address.text !== this.shown.text;
    if (isBeingEdited) return;
    if (this.address.text !== text) this.address.text = text;
    this.shown = { tab, text };
  }

  private leaveAddress(): void {
    this.tabs.front?.view.grab_focus();
    this.update();
  }

  private reloadOrStop(): void {
    const view = this.tabs.front?.view;
    if (view?.is_loading) view.stop_loading();
    else view?.reload();
  }
}
