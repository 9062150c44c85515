/** A page decides how long its conversion to Markdown takes, so that runs in a thread which can be stopped. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ToolError } from '../common/errors.ts';
import { bundlePath } from '../store/product.ts';
import { Queue } from './waiting.ts';

const CONVERSION_MS = 30_000;
const IDLE_MS = 60_000;
const HEAP_MB = 512;

export interface ConversionRequest {
  html: string;
  articleOnly: boolean;
}

export interface Conversion {
  markdown: string;
  /** How much of the page's text it holds, from 0 to 1. */
  share: number;
}

const turns = new Queue();
let worker: Worker | undefined;
let idleTimer: NodeJS.Timeout | undefined;

function stopWorker(): void {
  void worker?.terminate();
  worker = undefined;
}

export function convertToMarkdown(request: ConversionRequest, signal: AbortSignal): Promise<Conversion> {
  const convert = async () => {
    clearTimeout(idleTimer);
    worker ??= new Worker(bundlePath('markdown-worker'), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
    worker.postMessage(request);
    const overdue = setTimeout(stopWorker, CONVERSION_MS);
    const stopped = new AbortController();
    const noteExit = () => stopped.abort();
    const thread = worker.once('exit', noteExit);
    try {
      const [conversion] = await once(thread, 'message', { signal: AbortSignal.any([signal, stopped.signal]) });
      idleTimer = setTimeout(stopWorker, IDLE_MS).unref();
      return conversion as Conversion;
    } catch {
      stopWorker();
      throw new ToolError('timeout', 'The page is too large to turn into Markdown. Give a selector, or use read_text.');
    } finally {
      clearTimeout(overdue);
      thread.off('exit', noteExit);
    }
  };
  return turns.run(convert, signal);
}
