/** A program of its own: asks the owner about the approval on standard input, and prints the label of their answer. */
import Gio from 'gi://Gio?version=2.0';
import GLib from 'gi://GLib?version=2.0';
import Gtk from 'gi://Gtk?version=3.0';
import { answerLabel, type PendingApproval } from '../protocol/owner/approval.ts';
import { approvalHeadline, claimLines, claimsHeading, factLines } from '../protocol/owner/approval-words.ts';
import { Timer } from './gjs-helpers.ts';
import { box, button, installStyle, paragraph, styled } from './widgets.ts';

/** A click or key that was meant for another window must not land on a button. */
const INPUT_DELAY_MS = 700;

GLib.set_prgname('mcp-browser');
Gtk.init(null);
installStyle();

const { UnixInputStream } = Gio as unknown as { UnixInputStream: new (properties: { fd: number }) => Gio.InputStream };
const input = new Gio.DataInputStream({ base_stream: new UnixInputStream({ fd: 0 }) });
const approval: PendingApproval = JSON.parse(input.read_line_utf8(null)[0] ?? '');

const answers = [...approval.answers].reverse().map((answer) =>
  button(answerLabel(approval, answer), () => {
    print(answerLabel(approval, answer));
    Gtk.main_quit();
  }),
);
const buttons = box('row', answers);
buttons.set({ halign: Gtk.Align.END, sensitive: false });
const claims = claimLines(approval).map(paragraph);
const content = box(
  'column',
  [
    styled(paragraph(approvalHeadline(approval)), 'heading'),
    ...factLines(approval).map(paragraph),
    ...(claims.length > 0
      ? [styled(box('column', [styled(paragraph(claimsHeading(approval)), 'dim-label'), ...claims]), 'card')]
      : []),
    buttons,
  ],
  10,
);
content.margin = 16;

const window = new Gtk.Window({
  title: 'mcp-browser asks',
  child: content,
  resizable: false,
  focus_on_map: false,
  urgency_hint: true,
  window_position: Gtk.WindowPosition.CENTER,
});
window.set_keep_above(true);
window.connect('destroy', () => Gtk.main_quit());
window.show_all();
new Timer().set(INPUT_DELAY_MS, () => buttons.set_sensitive(true));
// It outlives no approval, even if its daemon is killed.
new Timer().set(Math.max(Date.parse(approval.expiresAt) - Date.now(), 0), () => Gtk.main_quit());
Gtk.main();
