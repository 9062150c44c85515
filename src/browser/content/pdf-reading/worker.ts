/** Takes the text out of a PDF. It runs in a thread, since the file decides how much work that is. */

import { fileURLToPath } from 'node:url';
import { getDocument, OPS, type PDFPageProxy, VerbosityLevel } from 'unpdf/pdfjs';
import { quote } from '../../../common/text.ts';
import type { PdfProblem } from './problems.ts';
import type { Inks } from './white-text.ts';
import { inksOf, unseenRuns } from './white-text.ts';

const MAX_CHARS = 8_000_000;
const COLUMN_PT = 6;
const MAX_COLUMN = 200;
const SMALLEST_PT = 1.5;
const MAX_STAMP_CHARS = 60;
const MIN_SCAN_PX = 400;
/** Looking for a picture decodes it. */
const MAX_LOOKED_AT = 10;
/** The build copies PDF.js's tables of characters and its standard fonts there. */
const DATA = fileURLToPath(new URL('pdf-data/', import.meta.url));

// Node 20 lacks this, and PDF.js then gives no drawing steps for a page that has a font.
if (!('transferToFixedLength' in ArrayBuffer.prototype))
  Object.assign(ArrayBuffer.prototype, {
    transferToFixedLength(this: ArrayBuffer, length: number) {
      return this.slice(0, length);
    },
  });

type TextItem = Extract<Awaited<ReturnType<PDFPageProxy['getTextContent']>>['items'][number], { str: string }>;

export interface PdfText {
  /** Null for a page that could not be read. There may be fewer than `pageCount`, where the text is too long. */
  pages: (string | null)[];
  pageCount: number;
  /** The numbers of the pages that are a picture with a few words on it. */
  pictures: number[];
}

export default async function read(data: Uint8Array): Promise<PdfText | PdfProblem> {
  const loading = getDocument({
    // A copy, since the library takes no Buffer and keeps what it is given.
    data: new Uint8Array(data),
    // Without these, Chinese, Japanese and Korean text can come out empty.
    cMapUrl: `${DATA}cmaps/`,
    standardFontDataUrl: `${DATA}standard_fonts/`,
    isEvalSupported: false,
    // Otherwise a damaged page would give a part of its text, and no sign of that.
    stopAtErrors: true,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const file = await loading.promise;
    const pages: PdfText['pages'] = [];
    for (let size = 0; pages.length < file.numPages && size < MAX_CHARS; size += pages.at(-1)?.length ?? 0)
      pages.push(
        await file
          .getPage(pages.length + 1)
          .then(textOf)
          .catch(() => null),
      );
    const hasImages = Buffer.from(data.buffer, data.byteOffset, data.length).includes('/Image');
    const nearlyEmpty = hasImages
      ? pages.flatMap((text, index) => (text && text.length < MAX_STAMP_CHARS ? index + 1 : []))
      : [];
    const pictures: number[] = [];
    for (const number of nearlyEmpty.slice(0, MAX_LOOKED_AT))
      if (
        await file
          .getPage(number)
          .then(showsPicture)
          .catch(() => false)
      )
        pictures.push(number);
    return { pages, pageCount: file.numPages, pictures: pictures.length === MAX_LOOKED_AT ? nearlyEmpty : pictures };
  } catch (error) {
    return error instanceof Error && error.name === 'PasswordException' ? 'encrypted' : 'broken';
  } finally {
    await loading.destroy();
  }
}

/** Keeps the order of the file. Past a wide gap, text goes to its own column, so that an empty cell of a table shows. */
function laidOut(items: TextItem[], inks: Inks): string {
  const runsOf = unseenRuns(inks);
  const lines = [''];
  const margin = items.reduce(
    (least, { transform, str }) => (str.trim() ? Math.min(least, transform[4]) : least),
    Number.POSITIVE_INFINITY,
  );
  let end: number | undefined;
  for (const { str, transform, width, height, hasEOL } of items) {
    let line = lines.pop() ?? '';
    const isWords = str.trim() !== '';
    if (isWords && end !== undefined && transform[4] - end > height * 2)
      line = `${line.trimEnd()}  `.padEnd(Math.min((transform[4] - margin) / COLUMN_PT, MAX_COLUMN));
    const runs = runsOf(str, [transform[4] + width / 2, transform[5] + height / 3]);
    const isTiny = isWords && height > 0 && height < SMALLEST_PT;
    lines.push(
      line +
        runs.map(({ text, isUnseen }) => (isUnseen || isTiny ? ` (hidden: ${quote(text.trim())}) ` : text)).join(''),
    );
    if (isWords) end = transform[4] + width;
    if (hasEOL) lines.push('');
    if (hasEOL) end = undefined;
  }
  return lines.join('\n');
}

/** A scanner's app stamps a few words on its picture of the page. */
async function showsPicture(page: PDFPageProxy): Promise<boolean> {
  const { fnArray, argsArray } = await page.getOperatorList();
  return fnArray.some(
    (step, index) =>
      step === OPS.paintImageXObject && Math.min(argsArray[index][1], argsArray[index][2]) >= MIN_SCAN_PX,
  );
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  const text = laidOut(
    items.filter((item) => 'str' in item),
    await inksOf(page),
  );
  // What is typed into a form, or noted in the margin, is no part of the page's own text.
  const added = (await page.getAnnotations()).flatMap(({ fieldName, fieldValue, password, subtype, contentsObj }) => {
    if (fieldValue?.length) return `(field ${fieldName}: ${password ? '***' : fieldValue})`;
    return contentsObj?.str && !/Popup|Link/.test(subtype) ? `(note: ${contentsObj.str})` : [];
  });
  page.cleanup();
  return [text.trim(), ...new Set(added)].filter(Boolean).join('\n');
}
