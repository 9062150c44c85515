import { Gtk } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import { box, button, paragraph, styled } from './widgets.ts';

const MESSAGE_MS = 6000;

/** The browser's own questions and messages, stacked in a corner over the page. Neither pages nor the driver can reach them. */
export class Notices {
  readonly widget = box('column', []);

  private readonly offers = new Map<string, () => void>();

  constructor() {
    this.widget.set({ halign: Gtk.Align.END, valign: Gtk.Align.END, margin: 12 });
  }

  /** Gives a function that takes the question away. */
  ask(text: string, answers: Record<string, () => void>): () => void {
    let isShown = true;
    const dismiss = () => {
      if (isShown) card.destroy();
      isShown = false;
    };
    const buttons = Object.entries(answers).map(([label, answer]) =>
      button(label, () => {
        dismiss();
        answer();
      }),
    );
    const words = paragraph(text);
    words.hexpand = true;
    const card = styled(box('row', [words, ...buttons], 8), 'card');
    this.widget.add(card);
    card.show_all();
    return dismiss;
  }

  /** Whether the owner presses the button with this label. */
  offer(id: string, text: string, label: string, refusal: string): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      const dismiss = this.ask(text, { [refusal]: () => resolve(false), [label]: () => resolve(true) });
      this.offers.set(id, () => {
        dismiss();
        resolve(false);
      });
    }).finally(() => this.offers.delete(id));
  }

  withdraw(id: string): void {
    this.offers.get(id)?.();
  }

  tell(text: string): void {
    new Timer().set(MESSAGE_MS, this.ask(text, {}));
  }
}
