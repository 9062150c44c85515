/** An approval request, as the terminal, the native prompts and the dashboard all show it. */
import type { Permission } from '../../common/permissions.ts';
import { clip, collapse, quote } from '../../common/text.ts';

export const ANSWERS = ['once', 'ten-minutes', 'always', 'deny'] as const;
export type Answer = (typeof ANSWERS)[number];

export const ANSWER_LABELS: Record<Answer, string> = {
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
  answers: Answer[];
  expiresAt: string;
}

const MAX_ARGUMENT_CHARS = 1200;
const MIN_TEXT_CHARS = 40;
const MAX_FACT_CHARS = 500;
const MAX_CLAIM_CHARS = 300;

/** One line, with nothing that could steer a terminal, hide or reorder. */
function plainLine(text: string, maxLength: number): string {
  return clip(collapse(text.slice(0, maxLength * 4)).replace(/[\p{Cc}\p{Cf}]/gu, ''), maxLength);
}

export function approvalHeadline({ client, tool, permission, origin }: PendingApproval): string {
  return `${quote(plainLine(client, 40))} wants to run ${tool}, which needs ${permission}${origin ? ` on ${origin}` : ''}.`;
}

export function factLines(approval: PendingApproval): string[] {
  const given = JSON.stringify(approval.arguments);
  // Each text is shortened by itself, so that a long one hides no other argument.
  const share = Math.max(MAX_ARGUMENT_CHARS / Math.max(given.match(/:"/g)?.length ?? 0, 1), MIN_TEXT_CHARS);
  const shorten = (_: string, value: unknown) =>
    typeof value === 'string' && value.length > share
      ? `${clip(value, Math.floor(share))} (${value.length} characters)`
      : value;
  const short = JSON.stringify(approval.arguments, shorten);
  const more =
    short.length > MAX_ARGUMENT_CHARS * 2 ? ' More follows: read it all in the dashboard before you allow it.' : '';
  // Escapes keep the arguments exact, where leaving characters out would not.
  const exact = clip(short, MAX_ARGUMENT_CHARS * 2).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`,
  );
  return [
    ...(given === '{}' ? [] : [`arguments: ${exact}${more}`]),
    ...Object.entries(approval.facts).map(([name, fact]) => `${name}: ${plainLine(fact, MAX_FACT_CHARS)}`),
  ];
}

export const CLAIMS_HEADING = 'The page says this, which may be untrue:';

export function claimLines({ claims }: PendingApproval): string[] {
  return Object.entries(claims).map(([name, claim]) => `${name}: ${quote(plainLine(claim, MAX_CLAIM_CHARS))}`);
}

export function describeApproval(approval: PendingApproval): string {
  const claims = claimLines(approval).map((line) => `  | ${line}`);
  const facts = factLines(approval).map((line) => `  ${line}`);
  return [approvalHeadline(approval), ...facts, ...(claims.length > 0 ? [`  ${CLAIMS_HEADING}`, ...claims] : [])].join(
    '\n',
  );
}
