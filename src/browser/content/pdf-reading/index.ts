/** Reads the PDFs that a tab shows, every page of them. A viewer's own document holds only the pages in view. */

import { BoundedMap } from '../../../common/bounded-map.ts';
import { hasCode } from '../../../common/errors.ts';
import { clip, collapse, contextIn, plural } from '../../../common/text.ts';
import type { PdfSlot } from '../../../protocol/page/places.ts';
import { WorkerThread } from '../../../system/thread.ts';
import type { Frame } from '../../core/tab-context.ts';
import { pdfBytes } from './bytes.ts';
import { type PdfProblem, unreadable } from './problems.ts';
import type { PdfText } from './worker.ts';

const MAX_MATCHES = 1000;

const thread = new WorkerThread<Uint8Array, PdfText | PdfProblem>('pdf-worker', { ms: 40_000, heapMb: 512 });
/** By document and address, so that asking for a later part does not read the file again. */
const known = new BoundedMap<string, PdfText & { isCutOff: boolean }>(3);

/** The pages' texts. What is wrong with the whole goes into the call's remarks. */
async function pagesOfPdf(frame: Frame, slot: PdfSlot): Promise<PdfText> {
  const { signal, remarks } = frame.context.scope;
  const key = [frame.context.tab.id, frame.path, frame.doc, slot.pdf].join(' ');
  let text = known.get(key);
  if (!text) {
    const bytes = await pdfBytes(frame.pinned(), slot);
    const outcome = (await thread.ask(bytes, signal)) ?? 'too much';
    if (typeof outcome === 'string') throw unreadable(outcome);
    text = { ...outcome, isCutOff: !bytes.subarray(-2000).includes('%%EOF') };
    known.set(key, text);
  }
  const { pages, pageCount, pictures, isCutOff } = text;
  const numbersOf = (kind: string | null) => pages.flatMap((page, index) => (page === kind ? index + 1 : []));
  const [blank, damaged] = [numbersOf(''), numbersOf(null)];
  const listed = (numbers: number[]) => `${plural(numbers.length, 'page')} (${clip(numbers.join(', '), 100)})`;
  if (blank.length > 0)
    remarks.push(
      `The PDF has no text ${blank.length === pageCount ? 'at all' : `on ${listed(blank)}`}, as in a scan. Only a screenshot shows what is there.`,
    );
  if (pictures.length > 0)
    remarks.push(
      `The PDF has a large picture and few words on ${listed(pictures)}, as in a scan. What the picture says was not read.`,
    );
  if (damaged.length > 0) remarks.push(`The PDF is broken on ${listed(damaged)}, which could not be read.`);
  if (isCutOff) remarks.push('The PDF is broken: its end is cut off, so pages may be missing.');
  if (pages.length < pageCount)
    remarks.push(`Only the first ${pages.length} of the PDF's ${pageCount} pages were read, as it has too much text.`);
  return text;
}

/** A PDF that is only a part of the page does not fail the reading of the rest. */
async function orProblem<Result>(frame: Frame, slot: PdfSlot, reading: Promise<Result>): Promise<Result | string> {
  try {
    return await reading;
  } catch (error) {
    if (!(frame.parent || slot.isEmbedded) || !hasCode(error, 'unsupported')) throw error;
    const gap = `(The embedded PDF ${clip(String(slot.pdf), 200)} was not read. ${(error as Error).message})`;
    frame.context.scope.gaps.add(gap);
    return gap;
  }
}

export function readPdf(frame: Frame, slot: PdfSlot, title: (page: string) => string): Promise<string> {
  const joined = ({ pages, pageCount }: PdfText) =>
    pages
      .map(
        (text, index) =>
          `${title(`Page ${index + 1} of ${pageCount}`)}\n${text ?? '(This page could not be read.)'}${text === '' ? '(This page has no text.)' : ''}`,
      )
      .join('\n\n');
  return orProblem(frame, slot, pagesOfPdf(frame, slot).then(joined));
}

export async function findInPdf(frame: Frame, slot: PdfSlot, pattern: RegExp) {
  const text = await orProblem(frame, slot, pagesOfPdf(frame, slot));
  if (typeof text === 'string') frame.context.scope.remarks.push(text);
  const bounds = { ...(await frame.seen.viewport()), x: 0, y: 0 };
  const matches = [];
  for (const [index, page] of (typeof text === 'string' ? [] : text.pages).entries()) {
    for (const { 0: match, index: start } of page?.matchAll(pattern) ?? []) {
      if (matches.length === MAX_MATCHES) return matches;
      matches.push({
        match: collapse(match),
        context: contextIn(page ?? '', start, start + match.length),
        page: index + 1,
        bounds,
      });
    }
  }
  return matches;
}
