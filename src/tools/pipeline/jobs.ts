import { randomBytes } from 'node:crypto';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Approval } from '../../gate/approvals.ts';
import type { Identity } from '../../protocol/page/places.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Call } from './call.ts';
import { type Outcome, Unfinished } from './outcome.ts';

const MAX_JOBS = 100;
const RESULT_LIFE_MS = 300_000;
const LOOK_MS = 100;
const MAX_SEEN_REFS = 100_000;

/** One request's wait on a job. */
export interface Waiter {
  /** The client's cancellation. */
  signal: AbortSignal;
  /** Its connection has closed. The job goes on, as a client may come back for it. */
  gone?: AbortSignal | undefined;
  callWaitMs: number;
  approvalWaitMs: number;
  /** Hears of each approval that the job waits for, with a signal for when this wait ends. */
  onApproval?: ((approval: Approval, ending: AbortSignal) => void) | undefined;
}

/** A running call, batch, script or replay, which may outlast the request that began it. */
export class Job {
  readonly id = `c${randomBytes(4).toString('hex')}`;
  readonly outcome: Promise<Outcome>;
  awaiting: { approval: Approval; since: number } | undefined;
  /** Something has been done that a repeat would do again. */
  hasActed = false;
  /** The approvals that it has used, by their keys, and who gave each. */
  readonly allowed = new Map<string, string>();
  /** The sites of the saved script that it runs. */
  keepsTo: string[] | undefined;
  /** How each ref stood in the answers that its script has read. */
  readonly seenByScript = new BoundedMap<number, Identity>(MAX_SEEN_REFS);
  /** No agent resumes it, so it goes on as soon as the owner has answered. */
  needsNoResume = false;
  /** A repeat of it has taken its approval over. */
  wasReplaced = false;
  /** It has been answered before it ended. */
  isLate = false;
  private readonly waiters = new Set<object>();
  private readonly cancellation = new AbortController();

  /** `start` never throws. */
  constructor(
    readonly call: Call,
    readonly seenUpTo: number,
    start: (job: Job) => Promise<Outcome>,
  ) {
    this.outcome = Promise.resolve().then(() => start(this));
  }

  get signal(): AbortSignal {
    return this.cancellation.signal;
  }

  get isAwaited(): boolean {
    return this.needsNoResume || this.waiters.size > 0;
  }

  cancel = (): void => this.cancellation.abort();

  /** Undefined if it has not ended in time. */
  async wait({ signal, gone, callWaitMs, approvalWaitMs, onApproval }: Waiter): Promise<Outcome | undefined> {
    const started = Date.now();
    const ending = new AbortController();
    const timeLeft = () => {
      const { approval, since = 0 } = this.awaiting ?? {};
      const forOwner = approval && !approval.signal.aborted ? Math.max(started, since) + approvalWaitMs : Infinity;
      return Math.min(started + callWaitMs, forOwner) - Date.now();
    };
    let told: Approval | undefined;
    const leave = () => this.waiters.delete(ending);
    if (!gone?.aborted) this.waiters.add(ending);
    gone?.addEventListener('abort', leave);
    signal.addEventListener('abort', this.cancel);
    try {
      do {
        if (await settlesWithin(this.outcome, Math.min(timeLeft(), LOOK_MS))) return await this.outcome;
        const { approval } = this.awaiting ?? {};
        if (approval && approval !== told && !approval.signal.aborted) onApproval?.(approval, ending.signal);
        told = approval;
      } while (timeLeft() > 0 && !(gone?.aborted && this.awaiting));
      return undefined;
    } finally {
      leave();
      gone?.removeEventListener('abort', leave);
      signal.removeEventListener('abort', this.cancel);
      ending.abort();
    }
  }

  /** It names no command, since an agent with a shell might run that itself. */
  pendingError({ id, request }: Approval): ToolError {
    const { permission, origin } = request;
    const repeat = this.hasActed
      ? 'What came before it is done, so do not repeat the call.'
      : 'Nothing has been done yet.';
    return new Unfinished(
      'approval_pending',
      `${this.call.name}${this.place} needs your user's approval for ${permission}${origin ? ` on ${origin}` : ''}. ${repeat} Ask your user to approve it, then call resume with id "${id}".`,
      id,
    );
  }

  unfinishedError(): ToolError {
    if (this.awaiting) return this.pendingError(this.awaiting.approval);
    return new Unfinished(
      'in_progress',
      `${this.call.name} is still running${this.place && `,${this.place}`}. Call resume with id "${this.id}" to wait for it; do not repeat it.`,
      this.id,
    );
  }

  get place(): string {
    return this.call.progress ? ` ${this.call.progress}` : '';
  }
}

/** Unfinished calls and their results, by their own id or by that of an approval which they waited for. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  keep(id: string, job: Job): void {
    if (this.jobs.get(id) === job) return;
    const [oldest] = this.jobs;
    if (
      oldest &&
      this.jobs.size >= MAX_JOBS &&
      this.jobs.delete(oldest[0]) &&
      ![job, ...this.jobs.values()].includes(oldest[1])
    )
      oldest[1].cancel();
    this.jobs.set(id, job);
    void job.outcome.then(() =>
      setTimeout(() => this.jobs.get(id) === job && this.jobs.delete(id), RESULT_LIFE_MS).unref(),
    );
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
    const jobs = [...this.jobs.values()];
    for (const job of jobs) job.cancel();
    await Promise.all(jobs.map(({ outcome }) => outcome));
  }
}
