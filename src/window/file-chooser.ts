/** WebKit opens no file chooser in a view that is under automation. So the page script asks for one, and the daemon fills the input. */
import { Gtk } from './gi.ts';
import { hostIn } from './gjs-helpers.ts';
import type { Tab } from './tab.ts';

/** Keeps the open chooser alive: gjs would collect one that nothing refers to. */
let shown: Gtk.FileChooserNative | undefined;

export function chooseFiles(tab: Tab, page: string, allowsMany: boolean): void {
  if (shown || !tab.hadOwnerInput || tab.isAgentActing) return;
  const title = `Choose a file for ${hostIn(page) || 'this page'}`;
  const chooser = Gtk.FileChooserNative.new(
    title,
    tab.view.get_toplevel() as Gtk.Window,
    Gtk.FileChooserAction.OPEN,
    null,
    null,
  );
  shown = chooser;
  chooser.select_multiple = allowsMany;
  chooser.connect('response', (_, response) => {
    if (response === Gtk.ResponseType.ACCEPT)
      tab.report({ type: 'files-chosen', page, paths: chooser.get_filenames() });
    shown = undefined;
  });
  chooser.show();
}
