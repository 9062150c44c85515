import { parentPort } from 'node:worker_threads';
import { articleIn, toMarkdown } from './markdown.ts';
import type { Conversion, ConversionRequest } from './markdown-thread.ts';

parentPort?.on('message', ({ html, articleOnly }: ConversionRequest) => {
  const conversion: Conversion = (articleOnly && articleIn(html)) || { markdown: toMarkdown(html), share: 1 };
  parentPort?.postMessage(conversion);
});
