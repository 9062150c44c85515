/** Takes the text out of a PDF. It runs in a thread, since the file decides how much work that is. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { getDocument, type PDFPageProxy, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { PdfProblem } from './problems.ts';

const MAX_CHARS = 8_000_000;
const PACKAGE = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

export interface PdfText {
  /** Null for a page that could not be read. There may be fewer than `pageCount`, where the text is too long. */
  pages: (string | null)[];
  pageCount: number;
}

export default async function read(data: Uint8Array): Promise<PdfText | PdfProblem> {
  const loading = getDocument({
    // A copy, since the library takes no Buffer and keeps what it is given.
    data: new Uint8Array(data),
    // Without these, Chinese, Japanese and Korean text can come out empty.
    cMapUrl: `${join(PACKAGE, 'cmaps')}/`,
    standardFontDataUrl: `${join(PACKAGE, 'standard_fonts')}/`,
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
    return { pages, pageCount: file.numPages };
  } catch (error) {
    return error instanceof Error && error.name === 'PasswordException' ? 'encrypted' : 'broken';
  } finally {
    await loading.destroy();
  }
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  // What is typed into a form, or noted in the margin, is no part of the page's own text.
  const added = (await page.getAnnotations()).flatMap(({ fieldName, fieldValue, password, subtype, contentsObj }) => {
    if (fieldValue?.length) return `(field ${fieldName}: ${password ? '***' : fieldValue})`;
    return contentsObj?.str && !/Popup|Link/.test(subtype) ? `(note: ${contentsObj.str})` : [];
  });
  page.cleanup();
  return [text.trim(), ...new Set(added)].filter(Boolean).join('\n');
}
