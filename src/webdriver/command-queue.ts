import { setImmediate as afterPendingWork } from 'node:timers/promises';
import { ToolError } from '../common/errors.ts';

const MAX_WAITING = 500;
/** How long one window's commands may pass those that came before them. */
const SLICE_MS = 150;

interface Waiting {
  handle: string | undefined;
  take(): Promise<unknown>;
}

/**
 * Runs the driver's commands one at a time. Changing windows costs far more than a command, so a call's next command
 * goes first for a while. Each window's own commands keep their order.
 */
export class CommandQueue {
  private readonly waiting: Waiting[] = [];
  private working: Promise<void> | undefined;

  get isIdle(): boolean {
    return this.working === undefined;
  }

  async drained(): Promise<void> {
    await this.working;
  }

  run<Result>(task: () => Promise<Result>, handle?: string, signal?: AbortSignal): Promise<Result> {
    if (this.waiting.length >= MAX_WAITING) {
      throw new ToolError('browser_unavailable', 'Too many calls are waiting for the browser. Send fewer at once.');
    }
    return new Promise((resolve, reject) => {
      const begin = async () => {
        signal?.throwIfAborted();
        return task();
      };
      this.waiting.push({ handle, take: () => begin().then(resolve, reject) });
      this.working ??= Promise.resolve().then(() => this.work());
    });
  }

  private async work(): Promise<void> {
    let slice: { handle: string | undefined; ends: number } | undefined;
    for (;;) {
      const handle = slice && performance.now() < slice.ends ? slice.handle : undefined;
      const same = handle === undefined ? -1 : this.waiting.findIndex((turn) => turn.handle === handle);
      const [turn] = this.waiting.splice(Math.max(same, 0), 1);
      if (!turn) break;
      await turn.take();
      if (same < 0) slice = { handle: turn.handle, ends: performance.now() + SLICE_MS };
      // Gives the caller time to ask for its next turn.
      if (this.waiting.length > 0) await afterPendingWork();
    }
    this.working = undefined;
  }
}
