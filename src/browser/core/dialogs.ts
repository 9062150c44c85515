/** Native alerts, confirms and prompts. */
import { parseUrl } from '../../common/address.ts';
import { clip } from '../../common/text.ts';
import { DIALOG_MARKS, type DialogType } from '../../protocol/page/messages.ts';
import { poll } from '../../system/waiting.ts';
import type { Session } from '../../webdriver/session.ts';
import { DriverError } from '../../webdriver/webdriverio-client.ts';
import type { CallScope } from './call-scope.ts';
import { DialogOpen, describeDialog } from './interruptions.ts';
import type { Dialog, DialogPolicy, Tab } from './tab.ts';

/** How long an agent has to answer its dialog once another agent is waiting for the browser. */
const GRACE_MS = 10_000;

/** Asks the driver what the tab shows. Only its current window can show a dialog that it can reach. */
export async function readDialog(session: Session, tab: Tab): Promise<Dialog | undefined> {
  if (session.dialogs) return tab.dialog;
  const { handle } = tab;
  const isHere = handle !== undefined && handle === session.currentHandle;
  const shown = isHere ? await ifStillOpen(session.runOnDialog(handle, (driver) => driver.getAlertText())) : undefined;
  if (shown === undefined) {
    tab.dialog = undefined;
    return undefined;
  }
  const type = (Object.keys(DIALOG_MARKS) as DialogType[]).find((each) => shown.endsWith(DIALOG_MARKS[each]));
  const text = clip(type ? shown.slice(0, -1) : shown, 500);
  tab.dialog = { type: type ?? 'dialog', text, since: tab.dialog?.since ?? Date.now() };
  return tab.dialog;
}

/** No engine tells which frame a dialog is from. */
export function possibleSites(tab: Tab): string[] {
  return [tab.site, ...tab.frameSites.keys()];
}

/** Accepting an alert only closes it. */
export function permissionFor(action: DialogPolicy['action'], dialog: Dialog | undefined) {
  return action === 'accept' && dialog?.type !== 'alert' ? 'dialog_accept' : 'dialog_dismiss';
}

export async function answerDialog(
  session: Session,
  tab: Tab,
  { action, promptText }: Pick<DialogPolicy, 'action' | 'promptText'>,
  by: string,
): Promise<void> {
  const { dialog, handle } = tab;
  if (!dialog || !handle) return;
  // A page can forge the mark of an alert, so an alert is always closed the harmless way.
  const accepts = permissionFor(action, dialog) === 'dialog_accept';
  const record = () => {
    const answer = action === 'accept' ? 'accepted' : 'dismissed';
    if (!tab.takeover) tab.dialogs.add({ type: dialog.type, text: dialog.text, answer, by, page: tab.site });
  };
  if (session.dialogs) return session.dialogs.answer(handle, accepts, promptText).then(record);
  await ifStillOpen(
    session.runOnDialog(handle, async (driver) => {
      if (accepts && promptText !== undefined && dialog.type !== 'confirm') {
        await driver
          .sendAlertText(promptText)
          .catch((error) => (dialog.type === 'prompt' ? Promise.reject(error) : null));
      }
      await (accepts ? driver.acceptAlert() : driver.dismissAlert());
      record();
    }),
  );
  tab.dialog = undefined;
}

/** Deals with a dialog that stands in the way of a command for `wanted`. Returns once the command can be sent again. */
export async function clearDialog(
  session: Session,
  blocker: Tab,
  wanted: Tab,
  scope: CallScope,
  isFirst: boolean,
): Promise<void> {
  const dialog = await readDialog(session, blocker);
  if (!dialog) return;
  // The owner answers it, whatever an agent has arranged.
  if (blocker.takeover) {
    const isOurs = scope.agent.isOwner || scope.agent.isDaemon;
    throw new DialogOpen(blocker, isOurs ? describeDialog(dialog) : 'a dialog that your user has to answer', false);
  }
  const may = (action: DialogPolicy['action']) => scope.policy.allows(permissionFor(action, dialog), blocker.site);
  const policy = blocker.dialogPolicy;
  const wasApproved = policy?.allowedOn !== undefined && policy.allowedOn === parseUrl(blocker.site)?.origin;
  const isDenied =
    policy && possibleSites(blocker).some((site) => scope.policy.denies(permissionFor(policy.action, dialog), site));
  if (policy && !isDenied && (may(policy.action) || wasApproved)) {
    if (policy.applyTo === 'next') blocker.dialogPolicy = undefined;
    return answerDialog(session, blocker, policy, 'policy');
  }
  const isBlocked = !scope.policy.admits(blocker.site);
  // No tool may answer on a blocked page, and its dialog must not hold the browser for good.
  if (isBlocked) return answerDialog(session, blocker, { action: 'dismiss' }, 'the browser');
  const isAnothers = blocker !== wanted && blocker.holder !== scope.agent;
  if (!isAnothers || !may('dismiss')) throw new DialogOpen(blocker, describeDialog(dialog), blocker !== wanted);

  // Once only, or a page with one dialog after another would hold the browser for good.
  const graceLeft =
    isFirst && blocker.holder?.isConnected() ? GRACE_MS - (Date.now() - (blocker.dialog?.since ?? 0)) : 0;
  if (await poll(() => !blocker.dialog, graceLeft, scope.signal)) return;
  await answerDialog(session, blocker, { action: 'dismiss' }, 'the browser, which another agent needed');
  blocker.notices.add(
    `This tab showed ${describeDialog(dialog)}. It was dismissed, as another agent needed the browser.`,
  );
}

async function ifStillOpen<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof DriverError && error.fault === 'no-dialog') return undefined;
    throw error;
  }
}
