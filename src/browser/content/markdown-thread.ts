import { ToolError } from '../../common/errors.ts';
import { WorkerThread } from '../../system/thread.ts';
import type { SectionProblem } from './section.ts';

export interface ConversionRequest {
  html: string;
  mainOnly: boolean;
  /** A heading's text or a `#fragment`. */
  section?: string | undefined;
}

export interface Conversion {
  markdown: string;
  /** How much of the page's text it holds, from 0 to 1. */
  share: number;
  /** The kinds of part that make up the rest. */
  leftOut: string[];
}

const thread = new WorkerThread<ConversionRequest, Conversion | SectionProblem>('markdown-worker', {
  ms: 30_000,
  heapMb: 512,
});

export async function convertToMarkdown(request: ConversionRequest, signal: AbortSignal): Promise<Conversion> {
  const conversion = await thread.ask(request, signal);
  if (conversion && 'code' in conversion) throw new ToolError(conversion.code, conversion.message);
  if (conversion) return conversion;
  throw new ToolError('timeout', 'The page is too large to turn into Markdown. Give a selector, or use read_text.');
}
