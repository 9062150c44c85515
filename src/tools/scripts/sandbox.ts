import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { bundlePath } from '../../system/product.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { ScriptEnd, ScriptFailure, ScriptStart, StepReply, StepRequest } from './messages.ts';
import { SCRIPT_LIMITS } from './messages.ts';

const MAX_RUNNING = 8;
const SPARE_MS = 60_000;
/** The thread stops itself at the limit, unless it is inside one long operation, such as a regular expression. */
const GRACE_MS = 1000;

/** Gives each script a new thread, so that none finds anything of an earlier one. */
export class Sandboxes {
  private running = 0;
  /** Starting a thread takes longer than most scripts. */
  private spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

  async run(
    start: ScriptStart,
    runStep: (request: StepRequest) => Promise<StepReply>,
    signal: AbortSignal,
  ): Promise<ScriptEnd> {
    if (this.running >= MAX_RUNNING)
      throw new ToolError('browser_unavailable', `${MAX_RUNNING} scripts are running. Wait for one.`);
    const worker = this.take();
    this.running++;
    try {
      let leftMs = SCRIPT_LIMITS.computingMs + GRACE_MS;
      for (let message: ScriptStart | StepReply = start; ; ) {
        const sentAt = performance.now();
        const answer = once(worker, 'message');
        worker.postMessage(message);
        if (!(await settlesWithin(answer, leftMs, signal))) return ended('computing');
        leftMs -= performance.now() - sentAt;
        const next: StepRequest | ScriptEnd = await answer.then(
          ([received]) => received,
          (error) => ended(hasCode(error, 'ERR_WORKER_OUT_OF_MEMORY') ? 'memory' : 'thrown', messageOf(error)),
        );
        if (next.type === 'end') return next;
        message = await runStep(next);
      }
    } finally {
      this.running--;
      void worker.terminate();
      setImmediate(() => this.keepSpare());
    }
  }

  private take(): Worker {
    const { worker = startWorker(), timer } = this.spare ?? {};
    clearTimeout(timer);
    this.spare = undefined;
    return worker;
  }

  private keepSpare(): void {
    this.spare ??= { worker: startWorker(), timer: setTimeout(() => this.take().terminate(), SPARE_MS).unref() };
  }
}

function startWorker(): Worker {
  const worker = new Worker(bundlePath('script-worker'), {
    resourceLimits: { stackSizeMb: 8, maxOldGenerationSizeMb: 256 },
  });
  worker.on('error', () => {}).unref();
  return worker;
}

function ended(cause: ScriptFailure['cause'], message = ''): ScriptEnd {
  return { type: 'end', logged: [], read: [], failure: { cause, message } };
}
