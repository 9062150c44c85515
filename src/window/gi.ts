/** The system's libraries, each at the version that this program is written for. */
export { default as Gdk } from 'gi://Gdk?version=3.0';
export { default as GdkPixbuf } from 'gi://GdkPixbuf?version=2.0';
export { default as Gio } from 'gi://Gio?version=2.0';
export { default as GLib } from 'gi://GLib?version=2.0';
export { default as Gtk } from 'gi://Gtk?version=3.0';
export { default as Pango } from 'gi://Pango?version=1.0';
export { default as Soup } from 'gi://Soup?version=3.0';
export { default as WebKit } from 'gi://WebKit2?version=4.1';
