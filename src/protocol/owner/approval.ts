/** An approval request, as the terminal, the native prompts and the dashboard all show it. */
import type { Permission } from '../../common/permissions.ts';

export const ANSWERS = ['once', 'ten-minutes', 'always', 'deny'] as const;
export type Answer = (typeof ANSWERS)[number];

const ANSWER_LABELS: Record<Answer, string> = {
  once: 'Allow once',
  'ten-minutes': 'Allow for ten minutes',
  always: 'Always for this site',
  deny: 'Deny',
};

export interface PendingApproval {
  id: string;
  permission: Permission;
  tool: string;
  origin: string | null;
  client: string;
  tab: string | null;
  arguments: Record<string, unknown>;
  /** What the daemon has established. */
  facts: Record<string, string>;
  /** What the page says. */
  claims: Record<string, string>;
  /** A script that is to be saved. */
  source?: string | undefined;
  answers: Answer[];
  expiresAt: string;
}

export interface RunningTask {
  id: string;
  client: string;
  /** The agent's own words. */
  goal: string;
  sites: string[];
  allow: Permission[];
  endsAt: string;
}

export function answerLabel({ permission }: PendingApproval, answer: Answer): string {
  if (answer === 'always' && permission === 'page_tool') return 'Always for this tool';
  return answer === 'always' && permission === 'cross_site' ? 'Always between these sites' : ANSWER_LABELS[answer];
}
