import { parseUrl } from '../../common/address.ts';
import { poll } from '../../system/waiting.ts';
import type { CallScope } from './call-scope.ts';
import { DialogOpen, describeDialog } from './interruptions.ts';
import type { Tab } from './tab.ts';
import { type DialogAnswer, permissionFor } from './tab-dialogs.ts';

/** How long an agent has to answer its dialog once another agent is waiting for the browser. */
const GRACE_MS = 10_000;

/** Deals with a dialog that stands in the way of a command for `wanted`. Returns once the command can be sent again. */
export async function clearDialog(blocker: Tab, wanted: Tab, scope: CallScope, isFirst: boolean): Promise<void> {
  const dialogs = blocker.dialogs;
  const dialog = await dialogs.read();
  if (!dialog) return;
  // The owner answers it, whatever an agent has arranged.
  if (blocker.takeover) {
    const isOurs = scope.agent.isOwner || scope.agent.isDaemon;
    throw new DialogOpen(blocker, isOurs ? describeDialog(dialog) : 'a dialog that your user has to answer', false);
  }
  const may = (action: DialogAnswer['action']) => scope.policy.allows(permissionFor(action, dialog), blocker.site);
  const { policy } = dialogs;
  // Work that began before the owner withdrew the permission may be what meets the dialog.
  if (policy) scope.policy.refresh();
  const wasApproved = policy?.allowedOn !== undefined && policy.allowedOn === parseUrl(blocker.site)?.origin;
  const isDenied =
    policy && blocker.sites.some((site) => scope.policy.denies(permissionFor(policy.action, dialog), site));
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
