import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ToolError } from '../common/errors.ts';

const MAX_WAITING = 500;

/** Whether the promise settles, either way, within `ms`. */
export async function settlesWithin(promise: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<boolean> {
  signal?.throwIfAborted();
  let finish = (_settled: boolean) => {};
  const outcome = new Promise<boolean>((resolve) => {
    finish = resolve;
  });
  const giveUp = () => finish(false);
  const timer = setTimeout(giveUp, Math.max(ms, 0));
  signal?.addEventListener('abort', giveUp);
  Promise.allSettled([promise]).then(() => finish(true));
  const settled = await outcome;
  clearTimeout(timer);
  signal?.removeEventListener('abort', giveUp);
  if (!settled) signal?.throwIfAborted();
  return settled;
}

/** Asks until there is an answer or time is up: quickly at first, since most waits are short. */
export async function poll<Answer>(
  ask: () => Promise<Answer | undefined | false> | Answer | undefined | false,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Answer | undefined> {
  const started = Date.now();
  for (;;) {
    signal?.throwIfAborted();
    const answer = await ask();
    if (answer !== undefined && answer !== false) return answer;
    const elapsed = Date.now() - started;
    if (elapsed >= timeoutMs) return undefined;
    await sleep(Math.min(2 + elapsed / 10, 100, timeoutMs - elapsed));
  }
}

/** Runs tasks one at a time, in the order they came. */
export class Queue {
  private readonly tasks = new PQueue({ concurrency: 1 });

  get isIdle(): boolean {
    return this.tasks.pending + this.tasks.size === 0;
  }

  /** Resolves once the tasks that are queued now have ended. */
  async drained(): Promise<void> {
    if (!this.isIdle) await this.tasks.add(() => {});
  }

  run<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.tasks.pending + this.tasks.size >= MAX_WAITING) {
      throw new ToolError('browser_unavailable', 'Too many calls are waiting for the browser. Send fewer at once.');
    }
    // Given the signal, p-queue would start the next task while an aborted one still runs.
    return this.tasks.add(async () => {
      // No task starts inside its caller's own code.
      await Promise.resolve();
      signal?.throwIfAborted();
      return task();
    });
  }
}
