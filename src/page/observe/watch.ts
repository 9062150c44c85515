/** The page's side of following an action: its start, and each look after its input. */

import { AFTER_LOOK_MS, INPUT_EXPECTED_MS, LOOK_MS } from '../../common/times.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Observed, Question, WatchStart } from '../../protocol/page/watch.ts';
import { askBrowser, nextTask, sleep } from '../clock.ts';
import { forgetLastReading } from '../dom/reading.ts';
import { endRowEdit } from '../dom/rows.ts';
import { arrival, isInputExpected } from '../input/arrival.ts';
import { readFields } from '../input/fields.ts';
import { forgetGestureNeeds, gestureNeeds } from '../input/script-pointer/gesture-needs.ts';
import { forgetSendings, sendingTraces } from '../input/sending-guard.ts';
import { forgetTyping } from '../input/typed-text.ts';
import { now } from '../natives.ts';
import { mayHaveMissedStyles } from '../outline/cache.ts';
import { outline, outlineAfter, outlineBefore } from '../outline/outline.ts';
import { toastTraces } from '../outline/walk.ts';
import { beginToolWatch, toolSummary } from '../webmcp/daemon-api.ts';
import { isWaitingForTools } from '../webmcp/registry.ts';
import { beginGeneration, continueWatch, giveUpOnWork, pendingWork, workTraces } from './activity.ts';
import { expectAgentsInput } from './driver-presence.ts';
import { beginHandOffWatch, handOffTraces, loadTraces, lookForHiddenWork, noteUnfollowed } from './hand-offs.ts';
import { documentId, expectRedirect, isLeaving, progress, status, untilLeaving } from './lifecycle.ts';
import { beginMutationWatch, isUntouched, mutationTraces, noteSightings } from './mutations.ts';
import { beginRenderingWatch, isAnimating, isLoadingFrame } from './rendering.ts';

/** The load has outlasted a wait, and must not hold up every later step. */
let hasGivenUpOnLoad = false;

export async function beginWatch(withOutline: boolean): Promise<WatchStart> {
  await beginToolWatch();
  expectAgentsInput(INPUT_EXPECTED_MS);
  forgetLastReading();
  const before = withOutline ? outlineBefore() : undefined;
  beginGeneration();
  beginRenderingWatch();
  beginMutationWatch();
  beginHandOffWatch();
  forgetGestureNeeds();
  forgetTyping();
  forgetSendings();
  return { status: status(), outline: before };
}

export async function observe(
  ...[question, { doc, givesUp, endsWait }]: Parameters<PageApi['observe']>
): Promise<Observed> {
  continueWatch();
  const arrived = isInputExpected() ? await arrival() : undefined;
  if (arrived && /nothing|missed/.test(arrived.delivery))
    return { status: status(), arrival: arrived, pending: ['the input'], hasWaited: false };
  const isNew = doc !== documentId;
  const { pending, hasWaited } =
    question.isToBeLeft && !isNew ? { pending: [], hasWaited: false } : await waitAWhile(question, isNew);
  expectAgentsInput(AFTER_LOOK_MS);
  const seen = { arrival: arrived, pending, hasWaited };
  if (!givesUp && (pending.length > 0 || isLeaving())) return { ...seen, status: status() };
  if (givesUp) {
    hasGivenUpOnLoad = true;
    giveUpOnWork(question);
    beginRenderingWatch();
  }
  endRowEdit();
  const tools = await toolSummary();
  const now = status();
  const wantsOutline = question.isFinal && endsWait && !(isNew && now.isLarge);
  forgetLastReading();
  const after = !wantsOutline ? undefined : isNew ? outline({}) : outlineAfter();
  if (after && mayHaveMissedStyles()) noteUnfollowed('changes by CSS alone, as this page is large', false);
  return {
    ...seen,
    status: now,
    tools,
    traces: [
      ...sendingTraces(),
      ...workTraces(),
      ...handOffTraces(),
      ...mutationTraces(),
      ...(after ? toastTraces() : []),
      ...(question.fields?.length ? loadTraces() : []),
    ],
    gestureNeeds: gestureNeeds(),
    fields: question.fields && readFields(question.fields),
    outline: after,
  };
}

async function waitAWhile(question: Question, isNew: boolean): Promise<Pick<Observed, 'pending' | 'hasWaited'>> {
  const pendingNow = () => [
    ...(isNew && !hasGivenUpOnLoad && progress() !== 'loaded' ? ["the page's load event"] : []),
    ...(isAnimating() ? ['an animation'] : []),
    ...(isLoadingFrame() ? ['a frame'] : []),
    ...(isWaitingForTools() ? ['page tools'] : []),
    ...pendingWork(question).slice(0, 20),
  ];
  // A document may be replaced unheard until it has loaded, and the driver would never answer a look that it cut off.
  const mayGoUnheard = isNew && (expectRedirect() || progress() !== 'loaded');
  if (mayGoUnheard && pendingNow().length > 0) return { pending: pendingNow(), hasWaited: true };
  let hasWaited = false;
  let isOver = isLeaving();
  const wait = async () => {
    for (const until = now() + LOOK_MS; !isOver; hasWaited = true) {
      await nextTask();
      // A script's navigation shows only once the browser has ruled on it.
      if (pendingNow().length === 0) await askBrowser().then(askBrowser);
      if (pendingNow().length === 0 && question.isFinal && !isNew && isUntouched())
        await lookForHiddenWork(isUntouched);
      noteSightings();
      if (pendingNow().length === 0 || now() > until) break;
      await sleep(2);
    }
  };
  await untilLeaving(wait());
  isOver = true;
  return { pending: pendingNow(), hasWaited };
}
