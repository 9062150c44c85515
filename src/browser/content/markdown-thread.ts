import { ToolError } from '../../common/errors.ts';
import { WorkerThread } from '../../system/thread.ts';

export interface ConversionRequest {
  html: string;
  articleOnly: boolean;
}

export interface Conversion {
  markdown: string;
  /** How much of the page's text it holds, from 0 to 1. */
  share: number;
}

const thread = new WorkerThread<ConversionRequest, Conversion>('markdown-worker', { ms: 30_000, heapMb: 512 });

export async function convertToMarkdown(request: ConversionRequest, signal: AbortSignal): Promise<Conversion> {
  const conversion = await thread.ask(request, signal);
  if (conversion) return conversion;
  throw new ToolError('timeout', 'The page is too large to turn into Markdown. Give a selector, or use read_text.');
}
