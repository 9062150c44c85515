/** What a person did in a tab while the daemon records. It is the page's word, so only these few shapes pass. */
import { z } from 'zod';
import { BoundedLog } from '../../common/bounded-log.ts';
import { stateFor } from '../../common/state-for.ts';
import { MAX_FILLED_CHARS, type PersonsStep } from '../../protocol/owner/recording.ts';
import type { BrowserEvents } from '../core/events.ts';
import { isRecording } from '../core/page-exchange.ts';
import type { Tab } from '../core/tab.ts';

export type TabStep = (PersonsStep | { tool: 'navigate'; at: number; url: string }) & { page: string };

const selector = z
  .string()
  .max(2000)
  .regex(/^(?!\s*\[?e\d+\]?\s*$)\s*\S/);
const common = { at: z.number(), url: z.string().max(8000).optional().catch(undefined) };
const schema = z.discriminatedUnion('tool', [
  z.object({
    ...common,
    tool: z.literal('click'),
    selector,
    count: z.int().min(1).max(3),
    modifiers: z.array(z.enum(['ctrl', 'alt', 'shift', 'meta'])).max(4),
  }),
  z.object({ ...common, tool: z.literal('fill'), selector, value: z.string().max(MAX_FILLED_CHARS).optional() }),
  z.object({ ...common, tool: z.literal('press_key'), selector: selector.optional(), key: z.string().min(1).max(40) }),
  z.object({ ...common, tool: z.literal('gap'), what: z.enum(['unnamed', 'file', 'long']) }),
]);

const waiting = stateFor<Tab, BoundedLog<TabStep>>(() => new BoundedLog(500));

export function keepPersonsSteps(events: BrowserEvents): void {
  events.on('page-event', (tab, event, page) => {
    const step = event.type === 'step' && schema.safeParse(event.step).data;
    if (step) waiting(tab).add({ ...step, page });
  });
}

export function noteTypedAddress(tab: Tab, url: string): void {
  if (isRecording(tab.profile)) waiting(tab).add({ tool: 'navigate', url, page: url, at: Date.now() });
}

export function takePersonsSteps(tab: Tab): TabStep[] {
  const { entries } = waiting(tab);
  waiting(tab).clear();
  return entries;
}
