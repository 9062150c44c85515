import { parseBody } from './html-tree.ts';
import { mainContent } from './main-content.ts';
import { toMarkdown } from './markdown.ts';
import type { Conversion, ConversionRequest } from './markdown-thread.ts';
import { type SectionProblem, sectionOf } from './section.ts';

export default function convert({ html, mainOnly, section }: ConversionRequest): Conversion | SectionProblem {
  const part = section === undefined ? html : sectionOf(parseBody(html), section);
  if (typeof part !== 'string') return part;
  const { html: kept, ...rest } =
    mainOnly && section === undefined ? mainContent(parseBody(html)) : { html: part, leftOut: [], share: 1 };
  return { markdown: toMarkdown(kept), ...rest };
}
