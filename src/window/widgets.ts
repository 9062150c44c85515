/** The window's look, and shorthands for its widgets. No label takes markup, so a page's text stays text. */
// Not through gi.ts, which would load WebKit into the prompt too.
import Gdk from 'gi://Gdk?version=3.0';
import Gtk from 'gi://Gtk?version=3.0';
import Pango from 'gi://Pango?version=1.0';

const STYLE = `
@define-color agent #7c4dff;
.tab-strip { background: shade(@theme_bg_color, 0.92); padding: 5px 6px 0; }
.tab { padding: 2px 4px 2px 10px; min-height: 28px; border-radius: 8px 8px 0 0; }
.profile-name { font-weight: bold; color: @theme_selected_bg_color; padding: 0 10px 2px 4px; }
.tab.hovered { background: alpha(@theme_bg_color, 0.55); }
.tab.front { background: @theme_bg_color; }
.tab.attended { box-shadow: inset 0 3px @agent; }
.tab button { padding: 2px; min-width: 16px; min-height: 16px; border-radius: 10px; }
.tab-strip > button { padding: 2px 6px; margin-bottom: 2px; }
.toolbar-row { background: @theme_bg_color; padding: 4px 6px; border-bottom: 2px solid alpha(@borders, 0.6); }
.toolbar-row.attended { border-bottom-color: @agent; }
.toolbar-row entry { border-radius: 17px; padding: 0 12px; }
.bookmarks-bar { background: @theme_bg_color; box-shadow: inset 0 -1px alpha(@borders, 0.6); }
.bookmarks-bar button { padding: 1px 8px; min-height: 20px; }
.suggestions { border: 1px solid @borders; border-top: 0; }
.suggestions row { padding: 6px 12px; }
.agent-sign { background: @agent; color: white; border-radius: 14px; padding: 0 12px; margin: 3px; font-weight: bold; }
.backdrop { background: shade(@theme_bg_color, 0.85); }
.veil { background: alpha(black, 0.25); }
.card { background: @theme_bg_color; border: 1px solid @borders; border-radius: 10px; padding: 12px; }
.heading { font-weight: bold; }
`;

export function installStyle(): void {
  const provider = new Gtk.CssProvider();
  provider.load_from_data(new TextEncoder().encode(STYLE));
  const screen = Gdk.Screen.get_default();
  if (screen) Gtk.StyleContext.add_provider_for_screen(screen, provider, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION);
}

export function styled<Widget extends Gtk.Widget>(widget: Widget, name: string, isOn = true): Widget {
  widget.get_style_context()[isOn ? 'add_class' : 'remove_class'](name);
  return widget;
}

export function box(direction: 'row' | 'column', children: Gtk.Widget[], spacing = 6): Gtk.Box {
  const orientation = direction === 'row' ? Gtk.Orientation.HORIZONTAL : Gtk.Orientation.VERTICAL;
  const made = new Gtk.Box({ orientation, spacing });
  for (const child of children) made.add(child);
  return made;
}

export function button(label: string, onClick: () => void): Gtk.Button {
  const made = new Gtk.Button({ label, valign: Gtk.Align.CENTER });
  made.connect('clicked', onClick);
  return made;
}

export function iconButton(icon: string, tooltip: string, onClick: () => void): Gtk.Button {
  const made = Gtk.Button.new_from_icon_name(`${icon}-symbolic`, Gtk.IconSize.MENU);
  made.set({ relief: Gtk.ReliefStyle.NONE, tooltip_text: tooltip, focus_on_click: false, valign: Gtk.Align.CENTER });
  made.connect('clicked', onClick);
  return made;
}

export function paragraph(label: string): Gtk.Label {
  return new Gtk.Label({ label, xalign: 0, wrap: true, wrap_mode: Pango.WrapMode.WORD_CHAR, max_width_chars: 60 });
}
