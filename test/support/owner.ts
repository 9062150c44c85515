/** The owner's approvals and log. gate/approvals.test.ts gives the same answers at the command line. */
import type { Home } from './daemon.ts';

/** The id in an `approval_pending` error. */
export function pendingId(error: string): string {
  const id = /^approval_pending: .*resume with id "(\w+)"/s.exec(error)?.[1];
  if (!id) throw new Error(`No approval is pending: ${error}`);
  return id;
}

export async function answer(home: Home, command: 'approve' | 'deny', id: string, flag?: '--always'): Promise<void> {
  const given = command === 'deny' ? command : flag ? 'always' : 'once';
  if (!(await home.askAsOwner('approvals/answer', { id, answer: given })))
    throw new Error(`Approval ${id} took no answer.`);
}

export const pendingApprovals = (home: Home) => home.askAsOwner('approvals/list');

export function logEntries(home: Home) {
  return home
    .actionLog()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
