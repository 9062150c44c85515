/** What an action found when it checked its own result. `tools/action.ts` turns it into the answer's first line. */

export type Verdict =
  /** `ifNothingChanged` is a caveat for where the evidence turns out empty. */
  | { is: 'done'; ifNothingChanged?: string }
  /** It was done as a person would have, and the agent may yet have meant something else. */
  | { is: 'qualified'; why: string }
  | { is: 'short'; why: string };

export const DONE: Verdict = { is: 'done' };
export const qualified = (why: string): Verdict => ({ is: 'qualified', why });
export const fellShort = (why: string): Verdict => ({ is: 'short', why });
