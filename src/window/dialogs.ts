/** A page's alerts, confirms and prompts, as a card over its own tab. The owner or the daemon answers. */
import { clip } from '../common/text.ts';
import { Gdk, Gtk, WebKit } from './gi.ts';
import type { Tab } from './tab.ts';
import { box, button, paragraph, styled } from './widgets.ts';

export function showDialogs(tab: Tab): void {
  tab.view.connect('script-dialog', (_: unknown, dialog: WebKit.ScriptDialog) => {
    const { ALERT, PROMPT } = WebKit.ScriptDialogType;
    const kind = dialog.get_dialog_type();
    const type = kind === ALERT ? 'alert' : kind === PROMPT ? 'prompt' : 'confirm';
    const text = clip(dialog.get_message(), 1000);
    const entry = type === 'prompt' ? new Gtk.Entry({ text: dialog.prompt_get_default_text() }) : undefined;

    const answer = (accepts: boolean, given: string | null = null) => {
      if (type === 'confirm') dialog.confirm_set_confirmed(accepts);
      if (entry && accepts) dialog.prompt_set_text(given ?? entry.text);
      const hadFocus = backdrop.get_focus_child() !== null;
      tab.answerDialog = undefined;
      backdrop.destroy();
      if (hadFocus) tab.view.grab_focus();
      tab.report({ type: 'dialog', dialog: null });
      dialog.close();
    };
    const ok = styled(
      button('OK', () => answer(true)),
      'suggested-action',
    );
    const buttons = box('row', [...(type === 'alert' ? [] : [button('Cancel', () => answer(false))]), ok]);
    buttons.halign = Gtk.Align.END;
    const heading = styled(paragraph(`${tab.host || 'This page'} says`), 'heading');
    const card = styled(box('column', [heading, paragraph(text), ...(entry ? [entry] : []), buttons], 12), 'card');
    card.set({ halign: Gtk.Align.CENTER, valign: Gtk.Align.START, margin_top: 48, width_request: 380 });
    const backdrop = styled(new Gtk.EventBox({ child: card }), 'veil');
    entry?.connect('activate', () => answer(true));
    backdrop.connect('key-press-event', (_, event) => {
      const isEscape = (event as unknown as Gdk.Event).get_keyval()[1] === Gdk.KEY_Escape;
      if (isEscape) answer(false);
      return isEscape;
    });

    tab.answerDialog = answer;
    tab.widget.add_overlay(backdrop);
    backdrop.show_all();
    if (tab.view.is_focus) (entry ?? ok).grab_focus();
    tab.report({ type: 'dialog', dialog: { type, text, defaultText: entry?.text.slice(0, 10_000) } });
    return true;
  });
}
