import { clip, printable } from '../common/text.ts';
import type { Suggestion } from '../protocol/owner/library.ts';
import { type Gdk, Gtk, Pango } from './gi.ts';
import { box, styled } from './widgets.ts';

/** The list under the address bar. It lies over the page and takes no focus, so typing goes on undisturbed. */
export class Suggestions {
  readonly widget = styled(new Gtk.ListBox({ no_show_all: true, can_focus: false }), 'suggestions');
  private entries: Suggestion[] = [];
  /** -1 is the typed text itself. */
  private place = -1;

  constructor(open: (url: string) => void) {
    this.widget.set({ halign: Gtk.Align.FILL, valign: Gtk.Align.START, margin_start: 120, margin_end: 120 });
    // On the press, since the list goes as soon as the address bar loses the focus.
    this.widget.connect('button-press-event', (_, event) => {
      const y = (event as unknown as Gdk.Event).get_coords()[2];
      const entry = this.entries[this.widget.get_row_at_y(y)?.get_index() ?? -1];
      if (entry) open(entry.url);
      return true;
    });
  }

  get chosen(): string | undefined {
    return this.entries[this.place]?.url;
  }

  show(entries: Suggestion[]): void {
    this.entries = entries;
    this.place = -1;
    for (const row of this.widget.get_children()) row.destroy();
    for (const { title, url, isBookmark } of entries) {
      const icon = new Gtk.Image({ icon_name: isBookmark ? 'starred-symbolic' : 'document-open-recent-symbolic' });
      const child = box('row', [icon, label(clip(title, 60)), styled(label(clip(url, 200)), 'dim-label')], 10);
      const row = new Gtk.ListBoxRow({ child, can_focus: false });
      this.widget.add(row);
      row.show_all();
    }
    this.widget.visible = entries.length > 0;
  }

  step(step: number): void {
    const places = this.entries.length + 1;
    this.choose(((this.place + 1 + step + places) % places) - 1);
  }

  choose(place: number): void {
    this.place = place;
    this.widget.select_row(this.place < 0 ? null : this.widget.get_row_at_index(this.place));
  }
}

function label(text: string): Gtk.Label {
  return new Gtk.Label({ label: printable(text), ellipsize: Pango.EllipsizeMode.END });
}
