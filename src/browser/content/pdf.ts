/** Where the backend cannot print, a PDF is made of screenshots, with the page's words and links laid over them. */

import { PDFDocument, type PDFPage, PDFString } from '@cantoo/pdf-lib';
import { parseUrl } from '../../common/address.ts';
import type { TextLayer } from '../../protocol/page/api.ts';
import type { Box } from '../../protocol/page/places.ts';
import { boxOnScreen, eachFrame } from '../core/frame-tree.ts';
import type { TabContext } from '../core/tab-context.ts';
import { InvisibleText } from './pdf-text.ts';
import { canDrawNatively, captureArea, drawNatively, whileStitching } from './screenshots.ts';
import { secretBoxes } from './withheld-areas.ts';

const A4 = { width: 595.28, height: 841.89 };
const MARGIN = 24;
const MAX_SHEETS = 100;
const MAX_WIDTH_PX = 2400;

export function exportPdf(context: TabContext): Promise<Uint8Array> {
  return whileStitching(context, async (whole) => {
    const hasPlainTitle = context.scope.secrets.mask(context.tab.title) === context.tab.title;
    const canPrint = context.tab.backend?.print && hasPlainTitle && (await canDrawNatively(context, 'print'));
    const printed = canPrint && (await drawNatively(context, (backend) => backend.print?.()));
    if (printed) return printed;
    const layer = await readLayer(context);
    const pdf = await PDFDocument.create();
    pdf.setTitle(context.scope.secrets.mask(context.tab.title));
    const text = new InvisibleText(pdf);
    const width = Math.min(whole.width, MAX_WIDTH_PX);
    const scale = (A4.width - 2 * MARGIN) / width;
    let top = 0;
    while (top < whole.height && pdf.getPageCount() < MAX_SHEETS) {
      const bottom = breakBefore(top + Math.floor((A4.height - 2 * MARGIN) / scale), whole.height, layer.words);
      const area = { x: 0, y: top, width, height: bottom - top };
      const sheet = pdf.addPage([A4.width, A4.height]);
      const onSheet = <Item extends Box>(item: Item) => ({
        ...item,
        x: MARGIN + item.x * scale,
        y: A4.height - MARGIN - (item.y + item.height - area.y) * scale,
        width: item.width * scale,
        height: item.height * scale,
      });
      const isHere = ({ y, height }: Box) => y + height / 2 >= area.y && y + height / 2 < bottom;
      const image = await pdf.embedPng((await captureArea(context, area)).png);
      sheet.drawImage(image, onSheet(area));
      // Compresses it now. Otherwise every sheet stays in memory as raw pixels.
      await image.embed();
      text.write(sheet, layer.words.filter(isHere).map(onSheet));
      for (const link of layer.links.filter(isHere).map(onSheet)) addLink(sheet, link);
      top = bottom;
    }
    if (top < whole.height)
      context.scope.remarks.push(`The PDF ends after ${MAX_SHEETS} pages, at ${top} of ${whole.height} px.`);
    text.finish();
    return pdf.save();
  });
}

async function readLayer(context: TabContext): Promise<TextLayer> {
  const tile = await context.top.seen.showTile({ x: 0, y: 0 });
  const secret = await secretBoxes(context, 'document');
  const all: TextLayer = { words: [], links: [] };
  await eachFrame(context.top, async (frame) => {
    const { words, links } = await frame.current.textLayer();
    const { width, height } = await frame.seen.viewport();
    const origin = await boxOnScreen(frame, { x: 0, y: 0, width, height });
    const place = <Item extends Box>(items: Item[]) =>
      items
        .filter(({ y }) => !frame.parent || (y >= 0 && y < height))
        .filter(
          (item) => !secret.some((box) => holdsMiddleOf(box, { ...item, x: item.x + origin.x, y: item.y + origin.y })),
        )
        .map((item) => ({ ...item, x: item.x + origin.x - tile.onScreen.x, y: item.y + origin.y - tile.onScreen.y }));
    all.words = all.words.concat(place(words));
    all.links = all.links.concat(place(links));
    return frame.seen.frames();
  });
  return all;
}

function holdsMiddleOf(outer: Box, { x, y, width, height }: Box): boolean {
  const [across, down] = [x + width / 2 - outer.x, y + height / 2 - outer.y];
  return across >= 0 && across <= outer.width && down >= 0 && down <= outer.height;
}

/** A page break at or a little above `limit` that cuts no line of text. */
function breakBefore(limit: number, end: number, words: Box[]): number {
  if (limit >= end) return end;
  const near = words.filter(({ y, height }) => y < limit && y + height > limit - 200);
  for (let line = limit; line > limit - 200; line--) {
    if (!near.some(({ y, height }) => y + 1 < line && y + height - 1 > line)) return line;
  }
  return limit;
}

function addLink(sheet: PDFPage, { x, y, width, height, url }: Box & { url: string }): void {
  const target = parseUrl(url);
  if (!target || !/^(https?|mailto|tel):$/.test(target.protocol)) return;
  const { context } = sheet.doc;
  const action = { S: 'URI', URI: PDFString.of(target.href.replace(/[\\()]/g, '\\$&')) };
  const link = context.obj({
    Type: 'Annot',
    Subtype: 'Link',
    Rect: [x, y, x + width, y + height],
    Border: [0, 0, 0],
    A: action,
  });
  sheet.node.addAnnot(context.register(link));
}
