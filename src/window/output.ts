/** A page as a file. */

import System from 'system';
import type { Region } from '../common/window-messages.ts';
import { GLib, Gtk, WebKit } from './gi.ts';
import { finished, Timer } from './support.ts';

const MARGIN_MM = 10;
const COLLECT_AFTER_MS = 300;

const collection = new Timer();

export async function snapshot(view: WebKit.WebView, path: string, region: Region): Promise<void> {
  const { FULL_DOCUMENT, VISIBLE } = WebKit.SnapshotRegion;
  const surface = await finished(
    (done) =>
      view.get_snapshot(region === 'document' ? FULL_DOCUMENT : VISIBLE, WebKit.SnapshotOptions.NONE, null, done),
    (result) => view.get_snapshot_finish(result),
  );
  surface.writeToPNG(path);
  // The collector can't see the size of its pixels, and would leave them for long.
  collection.set(COLLECT_AFTER_MS, System.gc);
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
