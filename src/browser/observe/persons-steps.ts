/** What a person did in a tab while the daemon records. It is the page's word, so only these few shapes pass. */

import { z } from 'zod';
import { GAP_KINDS, MAX_FILLED_CHARS } from '../../protocol/owner/recording.ts';
import type { BrowserEvents } from '../core/events.ts';
import type { Tab } from '../core/tab.ts';
import type { TabStep } from '../core/tab-memory.ts';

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
    isRepeat: z.boolean().optional(),
  }),
  z.object({
    ...common,
    tool: z.literal('fill'),
    selector,
    value: typed,
    password: typed,
    typed: z.object({ base: typed, keys: z.string().max(1000), isKept: z.boolean() }).optional(),
    isNew: z.boolean().optional(),
  }),
  z.object({ ...common, tool: z.literal('dialog'), accepts: z.boolean(), isPrompt: z.boolean(), text: typed }),
  z.object({ ...common, tool: z.literal('press_key'), selector: selector.optional(), key: z.string().min(1).max(40) }),
  z.object({ ...common, tool: z.literal('gap'), what: z.enum(GAP_KINDS) }),
]);

export function keepPersonsSteps(events: BrowserEvents): void {
  events.on('page-event', (tab, event, page) => {
    const step = event.type === 'step' && schema.safeParse(event.step).data;
    if (step && !(step.tool === 'dialog' && wasAnsweredByCall(tab, step.at))) tab.memory.steps.add({ ...step, page });
    if (event.type === 'step-in-frame') tab.memory.steps.add({ tool: 'expected', at: Number(event.at), page });
  });
}

/** Each of a call's answers accounts for one dialog. */
function wasAnsweredByCall(tab: Tab, at: number): boolean {
  const { memory } = tab;
  const answer = tab.dialogs.answeredByCalls.entries.find(
    (each) => each > memory.lastMatchedDialogAt && each <= at + 5 && at - each < ANSWER_MS,
  );
  memory.lastMatchedDialogAt = answer ?? memory.lastMatchedDialogAt;
  return answer !== undefined;
}

/** The page tells of the step itself, unless it leaves for another origin before it can be asked. */
export function expectPersonsStep(tab: Tab): void {
  if (tab.profile.isRecording) tab.memory.steps.add({ tool: 'begun', at: Date.now(), page: tab.url });
}

export function noteTraversal(tab: Tab, tool: 'back' | 'forward' | 'reload'): void {
  if (tab.profile.isRecording) tab.memory.steps.add({ tool, page: tab.url, at: Date.now() });
}

export function noteTypedAddress(tab: Tab, url: string): void {
  if (tab.profile.isRecording) tab.memory.steps.add({ tool: 'navigate', url, page: url, at: Date.now() });
}

export function takePersonsSteps(tab: Tab): TabStep[] {
  const { entries } = tab.memory.steps;
  tab.memory.steps.clear();
  return entries;
}
