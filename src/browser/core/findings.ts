/** What an action found, as data. `tools/render` makes the words. */

import type { ErrorCode } from '../../common/errors.ts';

/** The outcome of an action's own check. Success needs proof, and doubt is `unverified`. */
export type Verdict =
  /** `detail` goes on from the action's word. `ifNothingChanged` makes it `noted` where the evidence is empty. */
  | { is: 'done'; detail?: string; remark?: string; ifNothingChanged?: string }
  /** It was done as a person would have, and the agent may yet have meant something else. */
  | { is: 'noted'; why: string }
  /** With a `code`, the call is an error. */
  | { is: 'short'; why: string; code?: ErrorCode }
  | { is: 'unverified'; why: string };

export const DONE: Verdict = { is: 'done' };
export const noted = (why: string): Verdict => ({ is: 'noted', why });
export const fellShort = (why: string, code?: ErrorCode): Verdict => ({ is: 'short', why, ...(code && { code }) });
export const unverified = (why: string): Verdict => ({ is: 'unverified', why });

/** Whether what follows in a batch, a replay or a form may count on it. */
export function holdsUp(verdict: Verdict | undefined): boolean {
  return verdict?.is !== 'short' && verdict?.is !== 'unverified';
}

/** What was seen to happen. A `shortfall` is a check that failed after a dialog had put it off. */
const EVENTS = [
  'shortfall',
  'location',
  'failure',
  'console',
  'dialog',
  'download',
  'tab',
  'event',
  'request',
  'unfinished',
] as const;
/** What happened to the outline. `passed` came and went again. */
const CHANGES = ['alert', 'passed alert', 'appeared', 'passed', 'moved', 'reordered', 'went'] as const;
/** What may have happened beyond these. */
type Doubt = 'restyled' | 'uncompared' | 'unfollowed' | 'repeating' | 'postponed';

export interface Observation {
  kind: (typeof EVENTS)[number] | (typeof CHANGES)[number] | Doubt | 'check' | 'toast';
  text: string;
}

export interface Report {
  observations: Observation[];
  /** The outlines from before and after were compared. */
  isCompared: boolean;
  isHidden: boolean;
  /** The outline of the page that was loaded, and that of the last. With `keepsRefs` it was drawn without a load. */
  newPage?: { outline: string; last: string; keepsRefs?: true } | undefined;
  /** A page was loaded, and its scripts may not be done. */
  isEarly: boolean;
}

export function observed(kind: Observation['kind'], texts: (string | false | undefined)[]): Observation[] {
  return texts.flatMap((text) => (text ? [{ kind, text }] : []));
}

function changesOutline({ kind }: Observation): boolean {
  return CHANGES.some((each) => each === kind);
}

export function sawNothing({ observations, isCompared }: Pick<Report, 'observations' | 'isCompared'>): boolean {
  return isCompared && !observations.some((each) => changesOutline(each) || EVENTS.some((kind) => kind === each.kind));
}
