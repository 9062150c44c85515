/** What a person did in a tab while the daemon records. It is the page's word, so only these few shapes pass. */
import { z } from 'zod';
import { MAX_FILLED_CHARS, type PersonsStep } from '../../protocol/owner/recording.ts';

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

export function checkedSteps(claimed: unknown, page: string): TabStep[] {
  const { data } = schema.safeParse(claimed);
  return data ? [{ ...data, page }] : [];
}
