import { BoundedLog } from '../../common/bounded-log.ts';
import { clip } from '../../common/text.ts';
import type { Dialog, TabBackend } from '../../engine/tab-backend.ts';

export interface DialogAnswer {
  action: 'accept' | 'dismiss';
  promptText?: string | undefined;
}

/** The answer that an agent has arranged for coming dialogs. */
interface DialogPolicy extends DialogAnswer {
  applyTo: 'next' | 'all';
  /** The origin for which the owner approved it, where no rule allows it. */
  allowedOn?: string | undefined;
}

type AnsweredDialog = Dialog & { answer: 'accepted' | 'dismissed'; by: string; site: string };

/** One tab's dialogs: the open one, the answered ones, and the policy for the next. */
export class TabDialogs {
  readonly answered = new BoundedLog<AnsweredDialog>(50);
  /** When calls and their policies answered. A recording has those answers as the calls themselves. */
  readonly answeredByCalls = new BoundedLog<number>(50);
  private shown: (Dialog & { since: number }) | undefined;
  private arranged: DialogPolicy | undefined;
  private answersBegun = 0;

  constructor(private readonly tab: { backend: TabBackend | undefined; site: string; takeover: unknown }) {}

  get open(): (Dialog & { since: number }) | undefined {
    return this.shown;
  }

  get policy(): DialogPolicy | undefined {
    return this.arranged;
  }

  setPolicy(policy: DialogPolicy | undefined): void {
    this.arranged = policy;
  }

  noteShown(dialog: Dialog | undefined, since = Date.now()): void {
    this.shown = dialog && { type: dialog.type, text: clip(dialog.text, 500), defaultText: dialog.defaultText, since };
  }

  /** What the owner answers in a take-over is kept from agents. */
  noteAnswered(dialog: AnsweredDialog): void {
    if (!this.tab.takeover) this.answered.add(dialog);
  }

  /** Asks the backend what the tab shows. */
  async read(): Promise<Dialog | undefined> {
    const { answersBegun } = this;
    const dialog = await this.tab.backend?.dialog();
    // Two commands can meet one dialog. What was read before the other's answer no longer holds.
    if (answersBegun !== this.answersBegun) return this.read();
    const isKnown = dialog && dialog.type === this.shown?.type && clip(dialog.text, 500) === this.shown.text;
    if (!isKnown) this.noteShown(dialog, this.shown?.since);
    return this.shown;
  }

  async answer({ action, promptText }: DialogAnswer, by: string): Promise<void> {
    const { shown: dialog, tab } = this;
    if (!dialog) return;
    this.answersBegun++;
    // A page can forge the mark of an alert, so an alert is always closed the harmless way.
    const accepts = permissionFor(action, dialog) === 'dialog_accept';
    const answer = action === 'accept' ? 'accepted' : 'dismissed';
    if (by === 'the agent' || by === 'policy') this.answeredByCalls.add(Date.now());
    if (await tab.backend?.answerDialog(dialog, accepts, promptText))
      this.noteAnswered({ type: dialog.type, text: dialog.text, answer, by, site: tab.site });
    // The backend may have reported the next one already.
    if (this.shown === dialog) this.shown = undefined;
  }
}

/** Accepting an alert only closes it. */
export function permissionFor(action: DialogAnswer['action'], dialog: Dialog | undefined) {
  return action === 'accept' && dialog?.type !== 'alert' ? 'dialog_accept' : 'dialog_dismiss';
}
