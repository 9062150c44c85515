/** A page decides how long some work takes, so that work runs in a thread which can be stopped. */
import type { Piscina } from 'piscina';
import { bundlePath } from './product.ts';
import { Queue, settlesWithin } from './waiting.ts';

const IDLE_MS = 60_000;
const MEMORY_CHECK_MS = 50;

/** Runs the default export of a bundle. */
export class WorkerThread<Request, Reply> {
  /** Keeps a request's time limit from running while the request waits. */
  private readonly requests = new Queue();
  private pool: Piscina<Request, Reply> | undefined;

  constructor(
    private readonly bundle: string,
    private readonly limits: { ms: number; heapMb: number },
  ) {}

  /** Undefined if the work took too much time or memory. */
  ask(request: Request, signal: AbortSignal): Promise<Reply | undefined> {
    return this.requests.run(async () => {
      // A worker that fails between requests is replaced at the next, so its error needs no handling.
      this.pool ??= new (await import('piscina')).Piscina({
        filename: bundlePath(this.bundle),
        minThreads: 0,
        maxThreads: 1,
        idleTimeout: IDLE_MS,
        resourceLimits: { maxOldGenerationSizeMb: this.limits.heapMb },
      }).on('error', () => {});
      const stop = new AbortController();
      const reply = this.pool.run(request, { signal: stop.signal }).catch((error) => {
        // Markup that is nested too deeply overflows the stack.
        if (stop.signal.aborted || error.code === 'ERR_WORKER_OUT_OF_MEMORY' || error instanceof RangeError)
          return undefined;
        throw error;
      });
      // The heap's limit does not count buffers, into which a small file can unpack without end.
      const most = process.memoryUsage.rss() + this.limits.heapMb * 2 * 2 ** 20;
      const guard = setInterval(() => process.memoryUsage.rss() > most && stop.abort(), MEMORY_CHECK_MS);
      if (!(await settlesWithin(reply, this.limits.ms, signal).catch(() => false))) stop.abort();
      clearInterval(guard);
      return reply;
    }, signal);
  }
}
