/** Finds the PDFs that a document is or embeds, so that the daemon can read them whole. */
import type { PdfSlot } from '../../protocol/page/places.ts';
import { isFrame, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';

export function ownPdf(): PdfSlot | undefined {
  return /\/(x-)?pdf$/.test(document.contentType) ? { pdf: location.href, isEmbedded: false } : undefined;
}

/** Safari shows an embedded PDF in a plug-in, which is no frame. */
export function embeddedPdf(element: Element): PdfSlot | undefined {
  const address =
    element instanceof HTMLEmbedElement ? element.src : element instanceof HTMLObjectElement && element.data;
  const isPdf = address && (/pdf/i.test(element.getAttribute('type') ?? '') || /\.pdf([?#]|$)/i.test(address));
  return isPdf && !isFrame(element) ? { pdf: address, isEmbedded: true } : undefined;
}

export function pdfs(): PdfSlot[] {
  const own = ownPdf();
  return own
    ? [own]
    : queryAll('embed,object')
        .filter(isVisible)
        .flatMap((each) => embeddedPdf(each) ?? []);
}
