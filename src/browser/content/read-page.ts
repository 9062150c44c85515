/** A page as Markdown or as plain text, with its frames and PDFs in their places. */

import { randomUUID } from 'node:crypto';
import { ToolError } from '../../common/errors.ts';
import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { type PdfReader, readAcrossFrames } from '../core/frame-tree.ts';
import type { Frame } from '../core/tab-context.ts';
import { convertToMarkdown } from './markdown-thread.ts';
import { readPdf } from './pdf-reading/index.ts';

/** With `ref`, only that element. */
export interface ReadingRoot {
  frame: Frame;
  ref: number | undefined;
}

export async function readPlainText({ frame: root, ref }: ReadingRoot, includeHidden: boolean): Promise<string> {
  const read = (frame: Frame) => frame.current.text({ ref: frame === root ? ref : undefined, includeHidden });
  const asText: PdfReader = (frame, slot) => readPdf(frame, slot, (page) => `[${page}]`);
  return (await readAcrossFrames(root, read, { readPdf: asText })).text;
}

export async function readMarkdown(
  { frame: root, ref }: ReadingRoot,
  { isFull, section }: { isFull: boolean; section: string | undefined },
): Promise<string> {
  const { signal, remarks } = root.context.scope;
  // A PDF's text is no HTML, so a word that the page can't know keeps its place meanwhile.
  const pdfs = new Map<string, string>();
  const keepPlace: PdfReader = async (frame, slot) => {
    if (section !== undefined && frame === root && !slot.isEmbedded)
      throw new ToolError(
        'unsupported',
        'A PDF has no sections to choose from. Use find_in_page, or leave out section.',
      );
    const word = randomUUID();
    pdfs.set(word, await readPdf(frame, slot, (page) => `## ${page}\n`));
    return `<p>${word}</p>`;
  };
  const read = (frame: Frame) => frame.current.markup(frame === root ? ref : undefined);
  const { text: html } = await readAcrossFrames(root, read, { readPdf: keepPlace });
  const mainOnly = !isFull && ref === undefined && pdfs.size === 0;
  const { markdown, share, leftOut } = await convertToMarkdown({ html, mainOnly, section }, signal);
  if (leftOut.length > 0)
    remarks.push(
      `This is ${Math.min(Math.round(share * 100), 99)}% of the page's text, without its ${leftOut.join(', ')}. Mode full has all of it.`,
    );
  if (root.context.scope.gaps.has(PAGE_GOES_ON) && !markdown.includes(PAGE_GOES_ON)) remarks.push(PAGE_GOES_ON);
  return [...pdfs].reduce((whole, [word, text]) => whole.replace(word, () => text), markdown);
}
