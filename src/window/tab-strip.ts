import type { ViewId } from '../protocol/window/messages.ts';
import { Gdk, GdkPixbuf, Gtk, Pango } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';
import { box, iconButton, styled } from './widgets.ts';

const WIDEST_TAB = 220;
const NARROWEST_TAB = 72;
const NEW_TAB_ROOM = 56;
const ICON_PX = 16;

/** A row of tabs, all of one width. */
export class TabStrip {
  readonly widget: Gtk.Box;
  private readonly row = box('row', [], 0);
  private readonly scroller = new Gtk.ScrolledWindow({
    hscrollbar_policy: Gtk.PolicyType.EXTERNAL,
    vscrollbar_policy: Gtk.PolicyType.NEVER,
    propagate_natural_width: true,
  });
  private readonly handles = new Map<Tab, TabButton>();
  private readonly relayout = new Timer();
  private readonly profileLabels: Gtk.Label[];
  private shownFront: ViewId | undefined;

  constructor(
    private readonly tabs: Tabs,
    onNewTab: () => void,
    profileName: string | undefined,
  ) {
    this.profileLabels = profileName
      ? [styled(new Gtk.Label({ label: `Profile: ${profileName}` }), 'profile-name')]
      : [];
    this.scroller.add(this.row);
    this.widget = styled(
      box('row', [...this.profileLabels, this.scroller, iconButton('list-add', 'New tab (Ctrl+T)', onNewTab)], 2),
      'tab-strip',
    );
    // Sizes can't be changed while they are being handed out.
    this.widget.connect('size-allocate', () => this.relayout.set(0, () => this.shareWidth()));
  }

  update(): void {
    const { all, front } = this.tabs;
    for (const [tab, handle] of this.handles) {
      if (!all.includes(tab) && this.handles.delete(tab)) handle.widget.destroy();
    }
    for (const tab of all) {
      const handle = this.handles.get(tab) ?? new TabButton(tab, this.tabs);
      if (!this.handles.has(tab)) this.row.add(handle.widget);
      this.handles.set(tab, handle);
      handle.update(tab === front);
    }
    this.shareWidth();
  }

  private shareWidth(): void {
    const taken = NEW_TAB_ROOM + (this.profileLabels[0]?.get_allocated_width() ?? 0);
    const room = (this.widget.get_allocated_width() - taken) / this.handles.size;
    const width = Math.max(NARROWEST_TAB, Math.min(WIDEST_TAB, Math.floor(room)));
    for (const { widget } of this.handles.values()) if (widget.width_request !== width) widget.width_request = width;
    const { all, front } = this.tabs;
    const { hadjustment } = this.scroller;
    if (!front || front.id === this.shownFront || hadjustment.upper < all.length * width) return;
    this.shownFront = front.id;
    hadjustment.clamp_page(all.indexOf(front) * width, (all.indexOf(front) + 1) * width);
  }
}

class TabButton {
  readonly widget = new Gtk.EventBox({ visible_window: false });
  private readonly icon = new Gtk.Image({ width_request: ICON_PX });
  private readonly title = new Gtk.Label({ ellipsize: Pango.EllipsizeMode.END, max_width_chars: 1, xalign: 0 });
  private readonly content: Gtk.Box;
  private readonly close: Gtk.Button;
  private shownIcon: GdkPixbuf.Pixbuf | string | undefined;

  constructor(
    private readonly tab: Tab,
    tabs: Tabs,
  ) {
    this.close = iconButton('window-close', 'Close tab (Ctrl+W)', () => tabs.closeForOwner(tab));
    this.content = styled(box('row', [this.icon]), 'tab');
    this.content.pack_start(this.title, true, true, 0);
    this.content.add(this.close);
    this.widget.add(this.content);
    this.widget.show_all();
    this.close.no_show_all = true;
    this.showHover(false);
    this.widget.connect('enter-notify-event', () => this.showHover(true));
    // Moving on to the close button counts as leaving, too.
    this.widget.connect('leave-notify-event', () => this.showHover(this.holdsPointer()));
    this.close.connect('leave-notify-event', () => this.showHover(this.holdsPointer()));
    this.widget.connect('button-press-event', (_, event) => {
      const [, pressed] = (event as unknown as Gdk.Event).get_button();
      if (pressed === Gdk.BUTTON_MIDDLE) tabs.closeForOwner(tab);
      else tabs.choose(tab);
      return Gdk.EVENT_STOP;
    });
  }

  update(isFront: boolean): void {
    const { label, agentAtWork, favicon, view } = this.tab;
    if (this.title.label !== label) {
      this.title.label = label;
      this.widget.tooltip_text = label;
    }
    styled(this.content, 'front', isFront);
    styled(this.content, 'attended', agentAtWork !== undefined);
    const icon = favicon ?? (view.is_loading ? 'content-loading-symbolic' : 'text-x-generic-symbolic');
    if (icon === this.shownIcon) return;
    this.shownIcon = icon;
    if (typeof icon === 'string') this.icon.set_from_icon_name(icon, Gtk.IconSize.MENU);
    else this.icon.set_from_pixbuf(icon.scale_simple(ICON_PX, ICON_PX, GdkPixbuf.InterpType.BILINEAR));
  }

  private showHover(isHovered: boolean): boolean {
    this.close.visible = isHovered;
    styled(this.content, 'hovered', isHovered);
    return Gdk.EVENT_PROPAGATE;
  }

  private holdsPointer(): boolean {
    const [x, y] = this.widget.get_pointer();
    return x >= 0 && y >= 0 && x < this.widget.get_allocated_width() && y < this.widget.get_allocated_height();
  }
}
