import { articleIn, toMarkdown } from './markdown.ts';
import type { Conversion, ConversionRequest } from './markdown-thread.ts';

export default function convert({ html, articleOnly }: ConversionRequest): Conversion {
  return (articleOnly && articleIn(html)) || { markdown: toMarkdown(html), share: 1 };
}
