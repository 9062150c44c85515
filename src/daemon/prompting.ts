import { messageOf } from '../common/errors.ts';
import type { Approvals } from '../gate/approvals.ts';
import { Queue } from '../system/waiting.ts';
import type { Prompt } from './native-prompt.ts';

/** Puts each approval to the owner through one prompt, a question at a time. */
export function promptFor(approvals: Approvals, prompt: Prompt, by: string, warn: (message: string) => void): void {
  const turns = new Queue();
  approvals.onAsk((approval) => {
    const ask = async () => {
      const answer = approval.signal.aborted ? undefined : await prompt(approval.view, approval.signal);
      if (answer) await approvals.decide(approval.id, answer, by);
    };
    void (async () => turns.run(ask))().catch((error) => warn(messageOf(error)));
  });
}
