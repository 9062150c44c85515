/** Asks about approvals in the terminal where `start` runs. */

import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Prompt } from '../daemon/native-prompt.ts';
import type { Answer } from '../protocol/owner/approval.ts';
import { describeApproval } from '../protocol/owner/approval-words.ts';
import { isInForeground } from '../system/process-table.ts';
import { print } from './terminal.ts';

/** Lines that come sooner were typed before the question was there. */
const INPUT_DELAY_MS = 300;
const CHOICES: Record<Answer, [shown: string, typed: RegExp]> = {
  once: ['[y]es, once', /^y(es)?$/i],
  'ten-minutes': ['for [t]en minutes', /^t(en)?$/i],
  always: ['[a]lways', /^a(lways)?$/i],
  deny: ['[n]o', /^no?$/i],
};

export const terminalPrompt: Prompt = async (approval, withdrawn) => {
  print(`\nApproval ${approval.id}: ${describeApproval(approval)}`);
  // Reading the terminal from the background would stop the daemon.
  if (!isInForeground() || process.stdin.readableEnded) return undefined;
  const lines = createInterface({ input: process.stdin, terminal: false });
  const closed = new AbortController();
  lines.once('close', () => closed.abort());
  const signal = AbortSignal.any([withdrawn, closed.signal]);
  try {
    await sleep(INPUT_DELAY_MS, undefined, { signal });
    for (;;) {
      print(`Allow it? ${approval.answers.map((answer) => CHOICES[answer][0]).join(' / ')}`);
      const [line] = await once(lines, 'line', { signal });
      const answer = approval.answers.find((each) => CHOICES[each][1].test(String(line).trim()));
      if (answer) return answer;
    }
  } catch {
    if (withdrawn.aborted) print(`Approval ${approval.id} was answered elsewhere, or is over.`);
    return undefined;
  } finally {
    lines.close();
  }
};
