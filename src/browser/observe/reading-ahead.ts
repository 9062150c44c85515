/** The first action on a large page needs its whole outline to compare with. The agent's pause is the time to make that. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { TabContext } from '../core/tab-context.ts';

/** A batch's or a script's next call comes sooner. */
const PAUSE_MS = 30;
/** About as many as 100,000 elements take. */
const MAX_SLICES = 50;

/** Call as a call ends. Works in short slices, and stops for good at the next call, which uses what is there by then. */
export async function readAhead(context: TabContext): Promise<void> {
  const { profile, tab, top } = context;
  await sleep(PAUSE_MS, undefined, { ref: false });
  const { lastEnd } = profile.calls;
  const isPaused = () => !profile.calls.isAnyRunning && profile.calls.lastEnd === lastEnd;
  const page = top.pinned(context.despiteCancellation());
  for (let slice = 0; slice < MAX_SLICES && isPaused() && profile.backend?.currentHandle === tab.handle; slice++)
    if (!(await page.seen.readAhead())) return;
}
