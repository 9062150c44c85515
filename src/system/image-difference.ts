/** Where two pictures differ, leaving out what only anti-aliasing makes. */

import pixelmatch from 'pixelmatch';
import type { Box } from '../protocol/page/places.ts';
import { loadSharp, pngSize, type Size } from './images.ts';

export const MAX_COMPARED_PIXELS = 40_000_000;
/** One browser draws a page alike each time, so even a slight change of colour counts. */
const THRESHOLD = 0.01;
/** Differences closer than about this share a box. */
const CELL_PX = 16;
const MARK = [255, 0, 0] as const;

export interface Difference {
  /** The part that both pictures have, from their top-left corners. */
  compared: Size;
  pixels: number;
  /** Whether not even anti-aliasing differs. */
  isIdentical: boolean;
  /** The largest first. */
  boxes: Box[];
  /** The later picture, faded, with the differences marked. */
  marked: Buffer;
}

export async function differenceOf(earlier: Buffer, later: Buffer): Promise<Difference> {
  const sharp = await loadSharp();
  const [a, b] = [pngSize(earlier), pngSize(later)];
  const compared = { width: Math.min(a.width, b.width), height: Math.min(a.height, b.height) };
  const pixelsOf = (png: Buffer) =>
    sharp(png)
      .extract({ left: 0, top: 0, ...compared })
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer();
  const [before, after] = await Promise.all([pixelsOf(earlier), pixelsOf(later)]);
  const output = Buffer.alloc(before.length);
  const pixels = pixelmatch(after, before, output, compared.width, compared.height, {
    threshold: THRESHOLD,
    alpha: 0.3,
    diffColor: [...MARK],
    aaColor: [255, 255, 255],
  });
  const marked = await sharp(output, { raw: { ...compared, channels: 4 } })
    .png()
    .toBuffer();
  return {
    compared,
    pixels,
    isIdentical: before.equals(after),
    boxes: pixels > 0 ? boxesIn(output, compared) : [],
    marked,
  };
}

function boxesIn(output: Buffer, { width, height }: Size): Box[] {
  // With a spare column, so that the ends of two rows are no neighbours.
  const columns = Math.ceil(width / CELL_PX) + 1;
  const cells = new Map<number, Box>();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = (y * width + x) * 4;
      if (output[at] !== MARK[0] || output[at + 1] !== MARK[1]) continue;
      const cell = Math.floor(y / CELL_PX) * columns + Math.floor(x / CELL_PX);
      cells.set(cell, around({ x, y, width: 1, height: 1 }, cells.get(cell)));
    }
  }
  const steps = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
  const boxes: Box[] = [];
  for (const [first, start] of cells) {
    let box = start;
    const group = new Set([first]);
    for (const cell of group) {
      box = around(box, cells.get(cell));
      cells.delete(cell);
      for (const step of steps) if (cells.has(cell + step)) group.add(cell + step);
    }
    boxes.push(box);
  }
  return boxes.sort((one, other) => other.width * other.height - one.width * one.height);
}

function around(a: Box, b: Box = a): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}
