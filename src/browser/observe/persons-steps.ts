/** What a person did in a tab while the daemon records. It is the page's word, so only these few shapes pass. */

import { z } from 'zod';
import { BoundedLog } from '../../common/bounded-log.ts';
import { stateFor } from '../../common/state-for.ts';
import { GAP_KINDS, MAX_FILLED_CHARS, type PersonsStep } from '../../protocol/owner/recording.ts';
import { dialogsOf } from '../core/dialogs.ts';
import type { BrowserEvents } from '../core/events.ts';
import { isRecording } from '../core/page-exchange.ts';
import type { Tab } from '../core/tab.ts';

export type TabStep = (
  | PersonsStep
  | { tool: 'navigate'; at: number; url: string }
  /** Word of a step that is still to come from a frame. */
  | { tool: 'expected'; at: number }
) & { page: string };

/** How long an answer to a dialog may take to reach the page. */
const ANSWER_MS = 2000;

const selector = z
  .string()
  .max(2000)
  .regex(/^(?!\s*\[?e\d+\]?\s*$)\s*\S/);
const typed = z.string().max(MAX_FILLED_CHARS).optional();
const common = { at: z.number(), url: z.string().max(8000).optional().catch(undefined) };
const schema = z.discriminatedUnion('tool', [
  z.object({
    ...common,
    tool: z.literal('click'),
    selector,
    count: z.int().min(1).max(3),
    modifiers: z.array(z.enum(['ctrl', 'alt', 'shift', 'meta'])).max(4),
  }),
  z.object({
    ...common,
    tool: z.literal('fill'),
    selector,
    value: typed,
    password: typed,
    isNew: z.boolean().optional(),
  }),
  z.object({ ...common, tool: z.literal('dialog'), accepts: z.boolean(), isPrompt: z.boolean(), text: typed }),
  z.object({ ...common, tool: z.literal('press_key'), selector: selector.optional(), key: z.string().min(1).max(40) }),
  z.object({ ...common, tool: z.literal('gap'), what: z.enum(GAP_KINDS) }),
]);

const waiting = stateFor<Tab, BoundedLog<TabStep>>(() => new BoundedLog(500));

export function keepPersonsSteps(events: BrowserEvents): void {
  events.on('page-event', (tab, event, page) => {
    const step = event.type === 'step' && schema.safeParse(event.step).data;
    if (step && !(step.tool === 'dialog' && wasAnsweredByCall(tab, step.at))) waiting(tab).add({ ...step, page });
    if (event.type === 'step-in-frame') waiting(tab).add({ tool: 'expected', at: Number(event.at), page });
  });
}

const lastMatched = stateFor((_: Tab) => ({ at: 0 }));

/** Each of a call's answers accounts for one dialog. */
function wasAnsweredByCall(tab: Tab, at: number): boolean {
  const matched = lastMatched(tab);
  const answer = dialogsOf(tab).answeredByCalls.entries.find(
    (each) => each > matched.at && each <= at + 5 && at - each < ANSWER_MS,
  );
  matched.at = answer ?? matched.at;
  return answer !== undefined;
}

export function noteTypedAddress(tab: Tab, url: string): void {
  if (isRecording(tab.profile)) waiting(tab).add({ tool: 'navigate', url, page: url, at: Date.now() });
}

export function takePersonsSteps(tab: Tab): TabStep[] {
  const { entries } = waiting(tab);
  waiting(tab).clear();
  return entries;
}
