import type { PersonsStep } from '../../protocol/owner/recording.ts';
import { deliverStep } from './step-delivery.ts';

/** What the parts of the page's recorder share. */

export type StepDetails<Step = PersonsStep> = Step extends unknown ? Omit<Step, 'at' | 'url'> : never;

/** A click on these changes a value or opens a native picker, and the value is what counts. */
export const SET_BY_CLICK =
  'select,option,input:is([type=checkbox],[type=radio],[type=range],[type=color],[type=file])';
export const epochNow = Date.now;

export function note(step: StepDetails, at = epochNow()): void {
  deliverStep({ ...step, at, url: window === window.top ? location.href : undefined });
}
