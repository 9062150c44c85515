/** A page decides how long some work takes, so that runs in a thread which can be stopped. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { bundlePath } from './product.ts';
import { Queue } from './waiting.ts';

const IDLE_MS = 60_000;

export class Thread<Request, Reply> {
  private readonly turns = new Queue();
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly bundle: Parameters<typeof bundlePath>[0],
    private readonly limits: { ms: number; heapMb: number },
  ) {}

  /** Undefined if the work took too much time or memory. */
  ask(request: Request, signal: AbortSignal): Promise<Reply | undefined> {
    return this.turns.run(() => this.work(request, signal), signal);
  }

  private async work(request: Request, signal: AbortSignal): Promise<Reply | undefined> {
    clearTimeout(this.idleTimer);
    const resourceLimits = { maxOldGenerationSizeMb: this.limits.heapMb };
    this.worker ??= new Worker(bundlePath(this.bundle), { resourceLimits });
    const { worker } = this;
    worker.postMessage(request);
    const overdue = setTimeout(() => this.stop(), this.limits.ms);
    const stopped = new AbortController();
    const noteExit = () => stopped.abort();
    worker.once('exit', noteExit);
    try {
      const [reply] = await once(worker, 'message', { signal: AbortSignal.any([signal, stopped.signal]) });
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      return reply as Reply;
    } catch {
      this.stop();
      return undefined;
    } finally {
      clearTimeout(overdue);
      worker.off('exit', noteExit);
    }
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
