import { setTimeout as sleep } from 'node:timers/promises';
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
  private tail: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  get isIdle(): boolean {
    return this.waiting === 0;
  }

  /** Resolves once the tasks that are queued now have ended. */
  async drained(): Promise<void> {
    await this.tail;
  }

  run<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.waiting >= MAX_WAITING) {
      throw new ToolError('browser_unavailable', 'Too many calls are waiting for the browser. Send fewer at once.');
    }
    this.waiting++;
    const result = this.tail
      .then(() => {
        signal?.throwIfAborted();
        return task();
      })
      .finally(() => this.waiting--);
    this.tail = result.catch(() => {});
    return result;
  }
}
