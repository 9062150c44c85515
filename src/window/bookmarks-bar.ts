import { printable } from '../common/text.ts';
import type { BarEntry } from '../protocol/window/messages.ts';
import { GdkPixbuf, Gio, GLib, Gtk, Pango } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import { box, styled } from './widgets.ts';

const HEIGHT = 30;
const ICON_SIDE = 16;

/** The bar keeps its height when empty, so that no page is resized when the first bookmark comes. */
export class BookmarksBar {
  private readonly scroller = new Gtk.ScrolledWindow({ height_request: HEIGHT, hexpand: true });
  private readonly overflow = new Gtk.MenuButton({
    label: '»',
    tooltip_text: 'More bookmarks',
    relief: Gtk.ReliefStyle.NONE,
    no_show_all: true,
  });
  readonly widget = styled(box('row', [this.scroller, this.overflow], 0), 'bookmarks-bar');
  private readonly relayout = new Timer();
  private readonly row = box('row', [], 0);
  private shown = '';
  private entries: BarEntry[] = [];

  constructor(private readonly open: (url: string) => void) {
    this.scroller.set_policy(Gtk.PolicyType.EXTERNAL, Gtk.PolicyType.EXTERNAL);
    this.scroller.add(this.row);
    // Sizes can't be changed while they are being handed out.
    this.scroller.hadjustment.connect('changed', () => this.relayout.set(0, () => this.offerOverflow()));
    this.show([]);
  }

  show(entries: BarEntry[]): void {
    const given = JSON.stringify(entries);
    if (given === this.shown) return;
    this.shown = given;
    this.entries = entries;
    for (const child of this.row.get_children()) child.destroy();
    for (const entry of entries) this.row.add(this.button(entry));
    if (entries.length === 0) {
      this.row.add(styled(new Gtk.Label({ label: 'Ctrl+D keeps a page here.', margin_start: 12 }), 'dim-label'));
    }
    this.row.show_all();
  }

  private offerOverflow(): void {
    const room = this.scroller.get_allocated_width();
    const fitting = this.row
      .get_children()
      .filter((child) => child.get_allocation().x + child.get_allocated_width() <= room).length;
    this.overflow.visible = fitting < this.entries.length;
    this.overflow.popup?.destroy();
    if (this.overflow.visible) this.overflow.set_popup(this.menu(this.entries.slice(fitting)));
  }

  private button(entry: BarEntry): Gtk.Button {
    const { url } = entry;
    const made = url === null ? new Gtk.MenuButton({ popup: this.menu(entry.children) }) : new Gtk.Button();
    made.get_child()?.destroy();
    made.add(iconAndLabel(entry, 20));
    made.set({ relief: Gtk.ReliefStyle.NONE, focus_on_click: false, valign: Gtk.Align.CENTER });
    if (url !== null) (made as Gtk.Button).connect('clicked', () => this.open(url));
    return made;
  }

  private menu(entries: BarEntry[]): Gtk.Menu {
    const menu = new Gtk.Menu({ reserve_toggle_size: false });
    for (const entry of entries) {
      const { url } = entry;
      const item = new Gtk.MenuItem({ child: iconAndLabel(entry, 50) });
      if (url === null) item.set_submenu(this.menu(entry.children));
      else item.connect('activate', () => this.open(url));
      menu.append(item);
    }
    if (entries.length === 0) menu.append(new Gtk.MenuItem({ label: 'Empty', sensitive: false }));
    menu.show_all();
    return menu;
  }
}

function iconAndLabel(entry: BarEntry, maxChars: number): Gtk.Box {
  const label = printable(entry.title);
  // Without a least width, a full bar would squeeze every title to its ellipsis.
  const ellipsize = label.length > maxChars ? Pango.EllipsizeMode.END : Pango.EllipsizeMode.NONE;
  const chars = label.length > maxChars ? maxChars : -1;
  return box('row', [
    iconOf(entry),
    new Gtk.Label({ label, ellipsize, width_chars: chars, max_width_chars: chars, xalign: 0 }),
  ]);
}

function iconOf({ url, png }: BarEntry): Gtk.Image {
  if (!png) return new Gtk.Image({ icon_name: url === null ? 'folder-symbolic' : 'text-x-generic-symbolic' });
  const stream = Gio.MemoryInputStream.new_from_bytes(new GLib.Bytes(GLib.base64_decode(png)));
  return Gtk.Image.new_from_pixbuf(GdkPixbuf.Pixbuf.new_from_stream_at_scale(stream, ICON_SIDE, ICON_SIDE, true, null));
}
