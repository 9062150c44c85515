/** Native alerts, confirms and prompts. */

import { parseUrl } from '../../common/address.ts';
import { BoundedLog } from '../../common/bounded-log.ts';
import { stateFor } from '../../common/state-for.ts';
import { clip } from '../../common/text.ts';
import type { Dialog } from '../../engine/tab-backend.ts';
import { poll } from '../../system/waiting.ts';
import type { CallScope } from './call-scope.ts';
import { DialogOpen, describeDialog } from './interruptions.ts';
import { sitesIn } from './seen-sites.ts';
import type { Tab } from './tab.ts';
import { takeoverOf } from './takeover.ts';

/** How long an agent has to answer its dialog once another agent is waiting for the browser. */
const GRACE_MS = 10_000;

interface DialogAnswer {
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
class TabDialogs {
  readonly answered = new BoundedLog<AnsweredDialog>(50);
  /** When calls and their policies answered. A recording has those answers as the calls themselves. */
  readonly answeredByCalls = new BoundedLog<number>(50);
  private shown: (Dialog & { since: number }) | undefined;
  private arranged: DialogPolicy | undefined;

  constructor(private readonly tab: Tab) {}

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
    if (!takeoverOf(this.tab)) this.answered.add(dialog);
  }

  /** Asks the backend what the tab shows. */
  async read(): Promise<Dialog | undefined> {
    const dialog = await this.tab.backend?.dialog();
    const isKnown = dialog && dialog.type === this.shown?.type && clip(dialog.text, 500) === this.shown.text;
    if (!isKnown) this.noteShown(dialog, this.shown?.since);
    return this.shown;
  }

  async answer({ action, promptText }: DialogAnswer, by: string): Promise<void> {
    const { shown: dialog, tab } = this;
    if (!dialog) return;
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

export const dialogsOf = stateFor((tab: Tab) => new TabDialogs(tab));

export function showsDialog(tab: Tab): boolean {
  return dialogsOf(tab).open !== undefined;
}

/** Whether a command sent to the tab now can be expected to get an answer. */
export function isResponsive(tab: Tab): boolean {
  return tab.backend?.isStuck === false && !showsDialog(tab);
}

/** Accepting an alert only closes it. */
export function permissionFor(action: DialogAnswer['action'], dialog: Dialog | undefined) {
  return action === 'accept' && dialog?.type !== 'alert' ? 'dialog_accept' : 'dialog_dismiss';
}

/** Deals with a dialog that stands in the way of a command for `wanted`. Returns once the command can be sent again. */
export async function clearDialog(blocker: Tab, wanted: Tab, scope: CallScope, isFirst: boolean): Promise<void> {
  const dialogs = dialogsOf(blocker);
  const dialog = await dialogs.read();
  if (!dialog) return;
  // The owner answers it, whatever an agent has arranged.
  if (takeoverOf(blocker)) {
    const isOurs = scope.agent.isOwner || scope.agent.isDaemon;
    throw new DialogOpen(blocker, isOurs ? describeDialog(dialog) : 'a dialog that your user has to answer', false);
  }
  const may = (action: DialogAnswer['action']) => scope.policy.allows(permissionFor(action, dialog), blocker.site);
  const { policy } = dialogs;
  const wasApproved = policy?.allowedOn !== undefined && policy.allowedOn === parseUrl(blocker.site)?.origin;
  const isDenied =
    policy && sitesIn(blocker).some((site) => scope.policy.denies(permissionFor(policy.action, dialog), site));
  if (policy && !isDenied && (may(policy.action) || wasApproved)) {
    if (policy.applyTo === 'next') dialogs.setPolicy(undefined);
    return dialogs.answer(policy, 'policy');
  }
  // No tool may answer on a blocked page, and its dialog must not hold the browser for good.
  if (!scope.policy.admits(blocker.site)) return dialogs.answer({ action: 'dismiss' }, 'the browser');
  const isAnothers = blocker !== wanted && blocker.holder !== scope.agent;
  if (!isAnothers || !may('dismiss')) throw new DialogOpen(blocker, describeDialog(dialog), blocker !== wanted);

  // Once only, or a page with one dialog after another would hold the browser for good.
  const graceLeft = isFirst && blocker.holder?.isConnected() ? GRACE_MS - (Date.now() - (dialogs.open?.since ?? 0)) : 0;
  if (await poll(() => !dialogs.open, graceLeft, scope.signal)) return;
  await dialogs.answer({ action: 'dismiss' }, 'the browser, which another agent needed');
  blocker.notices.add(
    `This tab showed ${describeDialog(dialog)}. It was dismissed, as another agent needed the browser.`,
  );
}
