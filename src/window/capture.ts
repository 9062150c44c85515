/** A page as pixels, or as a PDF file. */

import type { Pixels, Region } from '../protocol/window/messages.ts';
import { collectSoon } from './garbage-collection.ts';
import { Gdk, GLib, Gtk, WebKit } from './gi.ts';
import { promiseFrom } from './gjs-helpers.ts';

const MARGIN_MM = 10;

export async function snapshot(view: WebKit.WebView, region: Region): Promise<Pixels<GLib.Bytes>> {
  const { FULL_DOCUMENT, VISIBLE } = WebKit.SnapshotRegion;
  const surface = await promiseFrom(
    (done) =>
      view.get_snapshot(region === 'document' ? FULL_DOCUMENT : VISIBLE, WebKit.SnapshotOptions.NONE, null, done),
    (result) => view.get_snapshot_finish(result),
  );
  const pixels = Gdk.pixbuf_get_from_surface(surface, 0, 0, surface.getWidth(), surface.getHeight());
  if (!pixels) throw new Error('the page has no size');
  // Raw, since the daemon makes a PNG several times as fast.
  const rgba = pixels.has_alpha ? pixels : (pixels.add_alpha(false, 0, 0, 0) ?? pixels);
  collectSoon(1);
  return { width: pixels.width, height: pixels.height, bytes: rgba.read_pixel_bytes() };
}

export function printToFile(view: WebKit.WebView, path: string): Promise<void> {
  const settings = new Gtk.PrintSettings();
  // GTK knows this printer only by its translated name.
  settings.set_printer(GLib.dgettext('gtk30', 'Print to File'));
  settings.set('output-file-format', 'pdf');
  settings.set('output-uri', GLib.filename_to_uri(path, null));
  const sheet = new Gtk.PageSetup();
  sheet.set_paper_size(Gtk.PaperSize.new('iso_a4'));
  for (const side of ['top', 'bottom', 'left', 'right'] as const) sheet[`set_${side}_margin`](MARGIN_MM, Gtk.Unit.MM);
  const operation = WebKit.PrintOperation.new(view);
  operation.set_print_settings(settings);
  operation.set_page_setup(sheet);
  return new Promise((resolve, reject) => {
    operation.connect('failed', (_, error) => reject(error));
    operation.connect('finished', () => resolve());
    operation.print();
  });
}
