import type { Findings } from '../engine/assumptions.ts';
import type { Trial } from './trial.ts';

interface Probe<Name extends keyof Findings> {
  /** What is tried, as the report's first column. */
  title: string;
  /** It leaves the browser unfit for the next probe. */
  spoilsBrowser?: true;
  run(trial: Trial): Promise<Findings[Name]>;
}

export type Probes = { [Name in keyof Findings]: Probe<Name> };
