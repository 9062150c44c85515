import { SetupError, UsageError } from '../common/errors.ts';
import { type Answer, answerLabel, type PendingApproval } from '../protocol/owner/approval.ts';
import { describeApproval } from '../protocol/owner/approval-words.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { askForResult } from './daemon-client.ts';
import { confirm, print, printJson } from './terminal.ts';

const pending = () => askForResult<PendingApproval[]>(resolvePaths(), 'listApprovals');
const send = (id: string, answer: Answer) =>
  askForResult<PendingApproval>(resolvePaths(), 'answerApproval', { id, answer });

export async function list(options: { json?: boolean }): Promise<void> {
  const approvals = await pending();
  if (options.json) printJson(approvals);
  else
    print(
      approvals.map((each) => `${each.id}  ${describeApproval(each)}`).join('\n\n') ||
        'Nothing is waiting for approval.',
    );
}

export async function approve(
  id: string,
  options: { always?: boolean; tenMinutes?: boolean; yes?: boolean },
): Promise<void> {
  if (options.always && options.tenMinutes) throw new UsageError('Give either --always or --ten-minutes.');
  const answer = options.always ? 'always' : options.tenMinutes ? 'ten-minutes' : 'once';
  if (!options.yes) {
    if (!process.stdin.isTTY) throw new SetupError('Approving is for the owner; run this in a terminal, or add --yes.');
    const approval = (await pending()).find((each) => each.id === id);
    if (!approval) throw new SetupError(`Approval ${id} is not waiting; "mcp-browser approvals" lists those that are.`);
    print(describeApproval(approval));
    if (!(await confirm(`${answerLabel(approval, answer)}?`))) throw new SetupError('Nothing was approved.');
  }
  const { tool, origin } = await send(id, answer);
  const more = {
    once: '',
    'ten-minutes': `, as is acting on ${origin} for ten minutes`,
    always: `, and the rule for ${origin} is in the settings`,
  };
  print(`${tool} is approved${more[answer]}.`);
}

export async function deny(id: string): Promise<void> {
  print(`${(await send(id, 'deny')).tool} is denied.`);
}
