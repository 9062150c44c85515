import type { LibraryEvent } from '../protocol/window/messages.ts';
import { BookmarksBar } from './bookmarks-bar.ts';
import { FindBar } from './find-bar.ts';
import { Gdk, Gtk, WebKit } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import { Notices } from './notices.ts';
import { bindShortcuts, type Shortcuts } from './shortcuts.ts';
import type { Tab } from './tab.ts';
import { TabStrip } from './tab-strip.ts';
import type { Tabs } from './tabs.ts';
import { Toolbar } from './toolbar.ts';
import { box, installStyle, styled } from './widgets.ts';
import type { Zooms } from './zooms.ts';

const PAGE_SIZE = { width: 1280, height: 800 };
/** The bars are redrawn at most this often, since a load makes many small changes. */
const REDRAW_MS = 50;
const MOUSE_BUTTONS = { back: 8, forward: 9 };

/** The one window. Tabs lie on top of each other, since WebKit draws nothing for a view that isn't mapped. */
export class BrowserWindow {
  readonly notices = new Notices();
  readonly bookmarksBar = new BookmarksBar((url) => this.toolbar.go(url));
  readonly toolbar: Toolbar;
  private readonly window = new Gtk.Window({ icon_name: 'web-browser', title: 'mcp-browser' });
  private readonly pages = new Gtk.Overlay({ vexpand: true });
  /** Hides the tabs behind one that has a smaller size of its own. */
  private readonly backdrop = styled(new Gtk.Box(), 'backdrop');
  private readonly findBar = new FindBar();
  private readonly strip: TabStrip;
  private readonly redraw = new Timer();
  private shownFront: Tab | undefined;

  constructor(
    private readonly tabs: Tabs,
    private readonly zooms: Zooms,
    private readonly send: (event: LibraryEvent) => void,
    private readonly profileName: string | undefined,
  ) {
    installStyle();
    this.strip = new TabStrip(tabs, () => this.newTab(), profileName);
    this.toolbar = new Toolbar(
      tabs,
      () => this.zoom(0),
      (text) => send({ type: 'address-typed', text }),
    );
    this.pages.add(new Gtk.Box());
    this.pages.add_overlay(this.backdrop);
    const stage = new Gtk.Overlay({ child: this.pages });
    stage.add_overlay(this.findBar.widget);
    stage.add_overlay(this.notices.widget);
    stage.add_overlay(this.toolbar.suggestions.widget);
    const bars = box('column', [this.strip.widget, this.toolbar.widget, this.bookmarksBar.widget], 0);
    const content = box('column', [bars, stage], 0);
    this.window.add(content);
    content.show_all();
    this.window.set_default_size(PAGE_SIZE.width, PAGE_SIZE.height + bars.get_preferred_height()[1]);

    tabs.onChange = () => this.update();
    // Closing only hides the window. Its tabs live on, for agents and for the next time that it is shown.
    this.window.connect('delete-event', () => this.hide());
    this.window.connect('window-state-event', () => {
      if (this.state & Gdk.WindowState.ICONIFIED) tabs.front?.noteOwnerInput();
      bars.visible = !(this.state & Gdk.WindowState.FULLSCREEN);
      return Gdk.EVENT_PROPAGATE;
    });
    this.window.connect('key-press-event', () => this.keepKeysInFront());
    bindShortcuts(this.window, this.shortcuts());
  }

  /** Leaves the focus with whatever program has it. */
  show(): void {
    if (this.window.visible && !(this.state & Gdk.WindowState.ICONIFIED)) return;
    this.window.focus_on_map = !this.window.get_realized();
    this.window.deiconify();
    this.window.show();
  }

  /** Painting the stacked tabs costs more than all else here. Layout, input and snapshots go on without it. */
  stopPainting(): void {
    this.window.connect('map', () => this.window.get_window()?.freeze_updates());
  }

  present(): void {
    this.window.present();
  }

  private get state(): number {
    return this.window.get_window()?.get_state() ?? 0;
  }

  private hide(): boolean {
    this.tabs.front?.noteOwnerInput();
    this.window.hide();
    return Gdk.EVENT_STOP;
  }

  private update(): void {
    const { all, front } = this.tabs;
    for (const tab of all) {
      if (tab.isPlaced && !tab.widget.get_parent()) this.adopt(tab);
      tab.widget.visible = tab === front || tab.isAwake;
    }
    if (front && front !== this.shownFront) {
      this.shownFront = front;
      this.findBar.closeUnlessIn(front, all);
      for (const widget of [this.backdrop, front.widget]) this.pages.reorder_overlay(widget, -1);
      front.view.grab_focus();
      this.toolbar.update();
    }
    if (!this.redraw.isSet) this.redraw.set(REDRAW_MS, () => this.updateBars());
  }

  private updateBars(): void {
    this.strip.update();
    this.toolbar.update();
    const title = [this.tabs.front?.label, this.profileName, 'mcp-browser'].filter(Boolean).join(' - ');
    if (this.window.title !== title) this.window.title = title;
  }

  private adopt(tab: Tab): void {
    this.pages.add_overlay(tab.widget);
    this.pages.reorder_overlay(tab.widget, 0);
    // A page must have its size before its first script, and GTK would hand it out only with the next frame.
    tab.widget.show();
    this.show();
    this.window.check_resize();
    tab.view.connect('button-press-event', (_: unknown, event: Gdk.Event) => {
      const [, pressed] = event.get_button();
      if (pressed === MOUSE_BUTTONS.back) this.toolbar.press('back');
      if (pressed === MOUSE_BUTTONS.forward) this.toolbar.press('forward');
      return pressed >= MOUSE_BUTTONS.back;
    });
    tab.view.connect('scroll-event', (_: unknown, event: Gdk.Event) => {
      if (!(event.get_state()[1] & Gdk.ModifierType.CONTROL_MASK)) return Gdk.EVENT_PROPAGATE;
      const [isStep, direction] = event.get_scroll_direction();
      const down = isStep ? Number(direction === Gdk.ScrollDirection.DOWN) - 0.5 : event.get_scroll_deltas()[2];
      if (Math.abs(down) >= 0.5) this.zoom(down > 0 ? -1 : 1);
      return Gdk.EVENT_STOP;
    });
  }

  /** The driver can take the focus to a tab that the owner doesn't see. What they type must not follow it. */
  private keepKeysInFront(): boolean {
    const { all, front } = this.tabs;
    const focus = this.window.get_focus();
    if (focus && all.some((tab) => tab !== front && focus.is_ancestor(tab.widget))) front?.view.grab_focus();
    return Gdk.EVENT_PROPAGATE;
  }

  private newTab(): void {
    this.tabs.openForOwner();
    this.toolbar.focusAddress();
  }

  private toggleBookmark({ url, view }: Tab): void {
    if (/^(https?|file):/.test(url)) this.send({ type: 'bookmark-toggled', url, title: view.title ?? '' });
  }

  private zoom(direction: 1 | 0 | -1): void {
    if (this.tabs.front) this.zooms.step(this.tabs.front, direction, this.tabs.all);
  }

  private shortcuts(): Shortcuts {
    const { tabs } = this;
    const inFront = (act: (tab: Tab) => void) => () => tabs.front && act(tabs.front);
    const cycleTabs = (step: number) =>
      inFront((tab) => tabs.choose(tabs.all.at((tabs.all.indexOf(tab) + step) % tabs.all.length)));
    const numbered: Shortcuts = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => [
      `<Control>${place} <Alt>${place}`,
      () => tabs.choose(tabs.all.at(place === 9 ? -1 : place - 1)),
    ]);
    return [
      ['<Control>t <Control>n', () => this.newTab()],
      ['<Control><Shift>t', () => tabs.reopenClosed()],
      ['<Control>w <Control>F4', inFront((tab) => tabs.closeForOwner(tab))],
      ['<Control>Tab <Control>Page_Down', cycleTabs(1)],
      ['<Control>ISO_Left_Tab <Control><Shift>Tab <Control>Page_Up', cycleTabs(-1)],
      ...numbered,
      ['<Control>l <Alt>d F6', () => this.toolbar.focusAddress()],
      ['<Control>d', inFront((tab) => this.toggleBookmark(tab))],
      ['<Alt>Left', () => this.toolbar.press('back')],
      ['<Alt>Right', () => this.toolbar.press('forward')],
      ['<Control>r F5', () => this.toolbar.press('reload')],
      ['<Control><Shift>r <Control>F5', inFront(({ view }) => view.reload_bypass_cache())],
      ['<Control>f', inFront((tab) => this.findBar.open(tab))],
      ['<Control>g F3', () => this.findBar.step(1)],
      ['<Control><Shift>g <Shift>F3', () => this.findBar.step(-1)],
      ['<Control>plus <Control>equal <Control>KP_Add', () => this.zoom(1)],
      ['<Control>minus <Control>KP_Subtract', () => this.zoom(-1)],
      ['<Control>0 <Control>KP_0', () => this.zoom(0)],
      ['<Control>p', inFront(({ view }) => WebKit.PrintOperation.new(view).run_dialog(this.window))],
      ['F11', () => this.window[this.state & Gdk.WindowState.FULLSCREEN ? 'unfullscreen' : 'fullscreen']()],
      ['<Control>q <Control><Shift>w', () => this.hide()],
    ];
  }
}
