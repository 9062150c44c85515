import type { ErrorCode } from '../../common/errors.ts';
import type { Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';
import type { Job } from './jobs.ts';
import type { Outcome } from './outcome.ts';

/** How a batch, a script and a replay run their steps: each as a call of its own, within one job that pauses for the owner. */

interface StepCall {
  call: Call;
  tool: Exclude<Tool, { kind: 'pipeline' }>;
  args: Arguments;
}

export interface Steps {
  job: Job;
  /** Throws for a step that could not run. */
  prepare(tool: string, args: unknown): StepCall;
  /** Never throws. `isWhole` cuts nothing that the arguments do not ask to be cut. */
  run(step: StepCall, isWhole?: boolean): Promise<Outcome>;
}

/** The code with which a flow stops at this outcome. Undefined if it may go on. */
export function stopCodeOf({ code, verdict }: Outcome): ErrorCode | undefined {
  if (code !== 'ok') return code;
  return verdict === 'short' || verdict === 'unverified' ? 'not_actionable' : undefined;
}
