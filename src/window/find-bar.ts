import { Gtk, WebKit } from './gi.ts';
import type { Tab } from './tab.ts';
import { box, iconButton, styled } from './widgets.ts';

const MAX_MATCHES = 1000;
const OPTIONS = WebKit.FindOptions.CASE_INSENSITIVE | WebKit.FindOptions.WRAP_AROUND;

/** Floats over the page, so that opening it changes no layout under an agent. */
export class FindBar {
  readonly widget: Gtk.Box;
  private readonly entry = new Gtk.SearchEntry({ placeholder_text: 'Find in page' });
  private readonly count = styled(new Gtk.Label({ width_chars: 11 }), 'dim-label');
  private search: { tab: Tab; finder: WebKit.FindController; handler: number } | undefined;

  constructor() {
    const buttons = [
      iconButton('go-up', 'Previous (Shift+Ctrl+G)', () => this.step(-1)),
      iconButton('go-down', 'Next (Ctrl+G)', () => this.step(1)),
      iconButton('window-close', 'Close (Esc)', () => this.close()),
    ];
    this.widget = styled(box('row', [this.entry, this.count, ...buttons], 2), 'card');
    this.widget.show_all();
    this.widget.set({ halign: Gtk.Align.END, valign: Gtk.Align.START, margin: 8, no_show_all: true, visible: false });
    this.entry.connect('search-changed', () => this.find());
    this.entry.connect('activate', () => this.step(1));
    this.entry.connect('stop-search', () => this.close());
  }

  open(tab: Tab): void {
    if (!this.search) {
      const finder = tab.view.get_find_controller();
      const handler = finder.connect('counted-matches', (_, count: number) => {
        this.count.label =
          count > MAX_MATCHES ? `over ${MAX_MATCHES}` : `${count || 'No'} match${count === 1 ? '' : 'es'}`;
      });
      this.search = { tab, finder, handler };
    }
    this.widget.show();
    this.entry.grab_focus();
    this.find();
  }

  step(direction: 1 | -1): void {
    if (this.entry.text) this.search?.finder[direction > 0 ? 'search_next' : 'search_previous']();
  }

  /** A search belongs to one tab. */
  closeUnlessIn(front: Tab | undefined, open: Tab[]): void {
    if (this.search && this.search.tab !== front) this.close(open.includes(this.search.tab));
  }

  private close(hasTab = true): void {
    const { search } = this;
    this.search = undefined;
    if (search && hasTab) {
      search.finder.disconnect(search.handler);
      search.finder.search_finish();
      search.tab.view.grab_focus();
    }
    this.widget.hide();
  }

  private find(): void {
    const { text } = this.entry;
    this.count.label = '';
    if (!text) {
      this.search?.finder.search_finish();
      return;
    }
    this.search?.finder.count_matches(text, OPTIONS, MAX_MATCHES);
    this.search?.finder.search(text, OPTIONS, MAX_MATCHES);
  }
}
