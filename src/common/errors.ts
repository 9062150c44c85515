export type ErrorCode =
  | 'invalid_argument'
  | 'not_found'
  | 'ambiguous'
  | 'stale_ref'
  | 'not_actionable'
  | 'dialog_open'
  | 'timeout'
  | 'navigation_failed'
  | 'page_error'
  | 'denied'
  | 'approval_pending'
  | 'in_progress'
  | 'unsupported'
  | 'browser_unavailable';

/** A failure that an agent reads. The message says what happened, then what to do next. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** A failure that the owner can fix. The message names the cause and the fix, and is shown without a stack. */
export class SetupError extends Error {}

/** A command line that makes no sense. */
export class UsageError extends SetupError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system or tool error carries one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** For what follows from an action. The action itself did happen, so a refusal is a part of its answer, and no error. */
export function orRefusal(lead: string, outcome: Promise<string>): Promise<string> {
  return outcome.catch((error) => {
    if (error instanceof ToolError) return `${lead} ${error.code}: ${error.message}`;
    throw error;
  });
}
