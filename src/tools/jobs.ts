import { randomBytes } from 'node:crypto';
import { ToolError } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import type { Call } from './call.ts';
import type { Outcome } from './outcome.ts';

const MAX_JOBS = 100;
const RESULT_LIFE_MS = 300_000;

/** A call that outlasted its answer. */
export interface Job {
  id: string;
  call: Call;
  outcome: Promise<Outcome>;
  cancel(): void;
  wasCollected: boolean;
}

/** Unfinished calls, and their results until someone asks for them. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  /** `onUncollected` hears of results that no `resume` came for. */
  constructor(private readonly onUncollected: (call: Call, outcome: Outcome) => void) {}

  add(call: Call, outcome: Promise<Outcome>, cancel: () => void): Job {
    const [oldest] = this.jobs.values();
    if (oldest && this.jobs.size >= MAX_JOBS) void this.drop(oldest);
    const job = { id: `c${randomBytes(4).toString('hex')}`, call, outcome, cancel, wasCollected: false };
    this.jobs.set(job.id, job);
    outcome.then(() => setTimeout(() => this.drop(job), RESULT_LIFE_MS).unref());
    return job;
  }

  get(id: string): Job {
    const job = this.jobs.get(id.trim());
    if (job) return job;
    throw new ToolError(
      'not_found',
      `No call has the id "${clip(id, 40)}"; results are kept for 5 minutes. Read the page to see how it stands.`,
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.jobs.values()].map((job) => this.drop(job)));
  }

  private async drop(job: Job): Promise<void> {
    if (!this.jobs.delete(job.id)) return;
    job.cancel();
    if (!job.wasCollected) this.onUncollected(job.call, await job.outcome);
  }
}
