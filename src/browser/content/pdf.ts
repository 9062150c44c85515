/** Where the backend cannot print, a PDF is made of screenshots, with the page's words and links laid over them. */

import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import { parseUrl } from '../../common/address.ts';
import type { TextLayer } from '../../protocol/page/api.ts';
import type { Box } from '../../protocol/page/places.ts';
import { boxOnScreen, eachFrame } from '../core/frame-tree.ts';
import type { TabContext } from '../core/tab-context.ts';
import { InvisibleText } from './pdf-text.ts';
import { canDrawNatively, captureTiles, drawNatively, joinTiles, whileStitching } from './screenshots.ts';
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
    const width = Math.min(whole.width, MAX_WIDTH_PX);
    const scale = (A4.width - 2 * MARGIN) / width;
    const sheetHeight = Math.floor((A4.height - 2 * MARGIN) / scale);
    const layer = await readLayer(context, MAX_SHEETS * sheetHeight);
    const pdf = new PDFDocument({
      autoFirstPage: false,
      info: { Title: context.scope.secrets.mask(context.tab.title) },
    });
    const bytes = buffer(pdf);
    const text = new InvisibleText(pdf);
    const addSheet = (area: Box, png: Buffer) => {
      const onSheet = <Item extends Box>(item: Item) => ({
        ...item,
        x: MARGIN + item.x * scale,
        y: MARGIN + (item.y - area.y) * scale,
        width: item.width * scale,
        height: item.height * scale,
      });
      const isHere = ({ y, height }: Box) => y + height / 2 >= area.y && y + height / 2 < area.y + area.height;
      const { x, y, ...size } = onSheet(area);
      pdf.addPage({ size: [A4.width, A4.height] }).image(png, x, y, size);
      text.write(layer.words.filter(isHere).map(onSheet));
      for (const link of layer.links.filter(isHere).map(onSheet)) addLink(pdf, link);
    };
    let top = 0;
    let added: Promise<void> | undefined;
    for (let sheets = 0; top < whole.height && sheets < MAX_SHEETS; sheets++) {
      const bottom = breakBefore(top + sheetHeight, whole.height, layer.words);
      const area = { x: 0, y: top, width, height: bottom - top };
      // One sheet is put together while the browser draws the next.
      const [tiles] = await Promise.all([captureTiles(context, area), added]);
      added = joinTiles(tiles).then((png) => addSheet(area, png));
      top = bottom;
    }
    await added;
    if (top < whole.height)
      context.scope.remarks.push(`The PDF ends after ${MAX_SHEETS} pages, at ${top} of ${whole.height} px.`);
    if (layer.isCut)
      context.scope.remarks.push(`Only the first ${layer.words.length} words of the PDF can be searched.`);
    text.finish();
    pdf.end();
    return bytes;
  });
}

async function readLayer(context: TabContext, bottom: number): Promise<TextLayer> {
  const tile = await context.top.seen.showTile({ x: 0, y: 0 });
  const secret = await secretBoxes(context, 'document');
  const all: TextLayer = { words: [], links: [], isCut: false };
  await eachFrame(context.top, async (frame) => {
    const { words, links, isCut } = await frame.current.textLayer(bottom + tile.onScreen.y);
    all.isCut ||= isCut;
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

function addLink(pdf: PDFKit.PDFDocument, { x, y, width, height, url }: Box & { url: string }): void {
  const target = parseUrl(url);
  if (target && /^(https?|mailto|tel):$/.test(target.protocol)) pdf.link(x, y, width, height, target.href);
}
