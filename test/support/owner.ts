/** The owner at the command line. */
import type { Home } from './daemon.ts';

/** The id in an `approval_pending` error. */
export function pendingId(error: string): string {
  const id = /^approval_pending: .*resume with id "(\w+)"/s.exec(error)?.[1];
  if (!id) throw new Error(`No approval is pending: ${error}`);
  return id;
}

export async function answer(home: Home, command: 'approve' | 'deny', id: string, ...flags: string[]): Promise<void> {
  const { code, stderr } = await home.run([command, id, ...(command === 'approve' ? ['--yes'] : []), ...flags]);
  if (code !== 0) throw new Error(stderr);
}

export async function pendingApprovals(home: Home) {
  return JSON.parse((await home.run(['approvals', '--json'])).stdout);
}

export function logEntries(home: Home) {
  return home
    .actionLog()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
