import type { Box } from '../../protocol/page/places.ts';
import { loadSharp, pngSize } from '../../system/images.ts';
import { boxOnScreen, type JoinedText } from '../core/frame-tree.ts';
import { ifReadable } from '../core/interruptions.ts';
import type { TabContext } from '../core/tab-context.ts';
import { captureViewport, type Shot } from './screenshots.ts';

const MAX_MARKS = 200;
const MANY_UNNAMED = 3;

export function lacksNames(outline: string): boolean {
  const controls = outline.match(/\[e\d+\]/g)?.length ?? 0;
  const unnamed = outline.match(/(?<!"|scrollable) \[e\d+\](?! (text|placeholder)=)/g)?.length ?? 0;
  return unnamed >= MANY_UNNAMED && unnamed >= controls / 4;
}

/** The viewport, with each ref of the outline drawn at its control. The page itself is left as it is. */
export async function captureWithRefs(context: TabContext, outline: JoinedText): Promise<Shot> {
  const refs = [...outline.text.matchAll(/\[e(\d+)\]/g)].map((match) => Number(match[1]));
  const marks: (Box & { ref: number })[] = [];
  for (const frame of outline.frames) {
    const boxes = (await ifReadable(frame.seen.boxesInViewport(refs))) ?? [];
    for (const box of boxes.slice(0, MAX_MARKS - marks.length))
      marks.push({ ...(await boxOnScreen(frame, box)), ref: box.ref });
  }
  const { png, cssWidth } = await captureViewport(context);
  const { width, height } = pngSize(png);
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <g transform="scale(${width / cssWidth})" font-family="sans-serif" font-size="11">${marks.map(drawMark).join('')}</g></svg>`;
  const sharp = await loadSharp();
  return {
    png: await sharp(png)
      .composite([{ input: Buffer.from(drawing) }])
      .toBuffer(),
    cssWidth,
  };
}

function drawMark(mark: Box & { ref: number }): string {
  // The numbers come from the page.
  const [x = 0, y = 0, width, height, ref] = [mark.x, mark.y, mark.width, mark.height, mark.ref].map(
    (value) => Number(value) || 0,
  );
  const [left, top] = [Math.max(x, 0), Math.max(y - 12, 0)];
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="#d0006f"/>
    <rect x="${left}" y="${top}" width="${`e${ref}`.length * 7 + 3}" height="12" fill="#d0006f"/>
    <text x="${left + 1}" y="${top + 10}" fill="white">e${ref}</text>`;
}
