/** An action from its first step to its report, with each feature's part in that. */

import { hasCode, messageOf, orRefusal } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import { fellShort, holdsUp, observed, type Report, sawNothing, unverified, type Verdict } from './core/findings.ts';
import { unlessInterrupted } from './core/interruptions.ts';
import type { TabContext } from './core/tab-context.ts';
import { type Action, withAction } from './input/action.ts';
import { openExternally } from './navigation/external-links.ts';
import { meetGestureNeeds } from './navigation/gesture-needs.ts';
import { loginHooksOf } from './navigation/login-hooks.ts';
import { ActionWatch, startWatch } from './observe/action-watch.ts';
import { gatherEvidence, shortfallOf } from './observe/evidence.ts';
import { readAhead } from './observe/reading-ahead.ts';
import { describePageTools } from './page-tools/evidence.ts';
import { saveDownloadsOf } from './state/action-downloads.ts';

/** After these the tab cannot be asked how it stands. */
const FATAL = ['browser_unavailable', 'timeout', 'dialog_open', 'denied'];

export function perform(
  context: TabContext,
  act: (action: Action) => Promise<Verdict>,
): Promise<{ verdict: Verdict; report?: Report }> {
  return withAction(context, async (action) => {
    const verdict = await act(action).catch((error) => {
      if (!action.hasCommitted || context.scope.signal.aborted || hasCode(error, ...FATAL)) throw error;
      // The page script has refused a part of the input, and says which.
      if (hasCode(error, 'unsupported', 'not_actionable')) return fellShort(error.message, error.code);
      return unverified(`The input was sent, and then this got in the way: ${messageOf(error)}`);
    });
    if (!action.hasBegun) return { verdict };
    const report = await reportOn(action.watch, action.checkAfterDialog);
    const last = context.tab.memory.clickByScript;
    const needsRealInput = action.watch.looks.some(({ seen }) =>
      seen.gestureNeeds?.some?.(({ kind }) => kind !== 'tab'),
    );
    if (last) last.wasInVain ??= sawNothing(report) || needsRealInput;
    const shortfall = holdsUp(verdict) && shortfallOf(action.watch);
    return { verdict: shortfall ? fellShort(shortfall) : verdict, report };
  });
}

export async function reportOn(
  watch: ActionWatch,
  check?: Action['checkAfterDialog'],
  isResumed = false,
): Promise<Report> {
  const { context, before } = watch;
  const { tab } = context;
  await watch.finish();
  const checked = isResumed && !watch.openDialog ? ((await check?.(watch)) ?? []) : [];
  const unmet = await meetGestureNeeds(watch);
  if (await loginHooksOf(context)?.afterAction(watch)) await watch.settle({ isFinal: true });
  const report = await gatherEvidence(watch, async () => {
    const [link] = tab.logs.externalLinks.since(before.counts.externalLinks);
    return [
      ...observed('failure', unmet),
      ...observed('download', await saveDownloadsOf(watch)),
      ...observed('event', [link && (await orRefusal(`link to ${clip(link, 100)}:`, openExternally(context, link)))]),
      ...observed('event', await describePageTools(watch, isResumed)),
    ];
  });
  // Only input has an outline to compare.
  if (before.outline && watch.seemsToAnswerPost) tab.memory.postAnswerDoc = context.top.doc;
  if (watch.openDialog) {
    tab.memory.heldAction = (scope) => {
      const counts = { ...before.counts, dialogs: tab.dialogs.answered.count };
      return reportOn(new ActionWatch(context.inTab(tab, scope), { ...before, counts }, []), check, true);
    };
  }
  if (watch.isNewDocument && watch.status.isLarge) readAhead(context).catch(() => {});
  return { ...report, observations: [...checked, ...report.observations] };
}

/** Call once a dialog has been answered. */
export async function reportAfterDialog(context: TabContext): Promise<Report | undefined> {
  const { memory } = context.tab;
  const resume = memory.heldAction;
  memory.heldAction = undefined;
  context.scope.noteAction();
  return unlessInterrupted(
    resume ? resume(context.scope) : startWatch(context, 'bare').then((watch) => reportOn(watch)),
  );
}
