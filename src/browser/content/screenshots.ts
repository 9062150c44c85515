/** Where a backend captures only the viewport, an element or a whole page is put together from tiles. */

import { ToolError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { SETTLE_MS } from '../../common/times.ts';
import type { TabBackend } from '../../engine/tab-backend.ts';
import type { Box, Point } from '../../protocol/page/places.ts';
import { loadSharp, pngSize } from '../../system/images.ts';
import { boxOnScreen, eachFrame } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { findOne, ifVisible, untilReady } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';
import { UNCOVER } from '../observe/hidden-window.ts';
import { withheldBoxes } from './withheld-areas.ts';

const MAX_HEIGHT_PX = 32_000;
const MAX_WIDTH_PX = 4000;
/** A picture that is taller than the viewport by less is so for a scroll bar that was left out. */
const WHOLE_PAGE_RATIO = 1.06;

export interface Shot {
  png: Buffer;
  /** In CSS pixels. The image has the screen's pixel ratio. */
  cssWidth: number;
}

export async function captureScreenshot(
  context: TabContext,
  what: { selector?: string | undefined; fullPage?: boolean | undefined },
): Promise<Shot> {
  if (what.selector !== undefined) return captureElement(context, what.selector, what.fullPage);
  if (what.fullPage) return whileStitching(context, (size) => captureWhole(context, size));
  return captureViewport(context, { tellsOfImages: true });
}

/** For a picture that may be compared with another. */
export async function withoutCaret(context: TabContext, capture: () => Promise<Shot>): Promise<Shot> {
  const setHidden = async ({ top }: TabContext, isHidden: boolean) => {
    await eachFrame(top, async (frame) => {
      await frame.current.hideCaret(isHidden);
      return frame.current.frames();
    });
    await top.current.nextFrame();
  };
  try {
    await setHidden(context, true);
    return await capture();
  } finally {
    await unlessInterrupted(setHidden(context.despiteCancellation(), false));
  }
}

async function captureWhole(context: TabContext, whole: Box): Promise<Shot> {
  const scale = context.tab.view?.scale ?? 1;
  const fits = whole.width * scale <= MAX_WIDTH_PX && whole.height * scale <= MAX_HEIGHT_PX;
  const canPaint = context.tab.backend?.paint && fits && (await canDrawNatively(context, 'screen'));
  const png = canPaint && (await drawNatively(context, (backend) => backend.paint?.('document')));
  return png ? { png, cssWidth: whole.width } : captureArea(context, whole);
}

/** The engine draws the document as a whole: it can't paint over a part of it, or unroll an app's inner scroller. */
export async function canDrawNatively(context: TabContext, medium: 'screen' | 'print'): Promise<boolean> {
  if ((await withheldBoxes(context, 'document')).length > 0) return false;
  return context.top.seen.prepareFullCapture(medium);
}

export async function drawNatively(
  context: TabContext,
  draw: (backend: TabBackend) => Promise<Buffer> | undefined,
): Promise<Buffer | undefined> {
  const drawing = await context.send(async (backend) => draw(backend));
  // Fails if the tab has moved on meanwhile, perhaps to a blocked page.
  await context.top.seen.viewport();
  return drawing;
}

export async function captureViewport(context: TabContext, { tellsOfImages = false } = {}): Promise<Shot> {
  const { top, scope } = context;
  // A screenshot can hang while a new document is on its way.
  const look = async () => {
    const size = await top.current.viewportToCapture();
    return !top.isLeaving && size;
  };
  const viewport = await context.wait(look, SETTLE_MS);
  if (!viewport)
    throw new ToolError('timeout', 'The tab is loading another page and draws nothing. Use wait_for, or navigate.');
  if (drawsNothing(context))
    throw new ToolError('unsupported', `The window is hidden, and this browser draws nothing then. ${UNCOVER}`);
  const loading = tellsOfImages ? Number(viewport.loadingImages) : 0;
  if (loading > 0) scope.remarks.push(`Still loading: ${plural(loading, 'image')} in view.`);
  const forbidden = await withheldBoxes(context, 'viewport');
  const png = await shootViewport(context, viewport);
  // The tab may have moved on to a blocked page meanwhile.
  if (scope.policy.blocksSites) await top.current.viewport();
  return { png: await paintOver(png, forbidden, viewport.width), cssWidth: viewport.width };
}

/** By the call's last look. A screenshot would fail, hang or be stale. */
export function drawsNothing({ top, profile }: TabContext): boolean {
  return top.windowState === 'hidden' && !profile.backend?.capturesHiddenTabs && !profile.traits.drawsWhileHidden;
}

/** Some versions of Safari are reported to give the whole page instead. */
export async function shootViewport(context: TabContext, viewport: Box): Promise<Buffer> {
  const png = await context.send((backend) => backend.screenshot());
  const size = pngSize(png);
  const { y, height } = scaled(viewport, size.width / viewport.width);
  if (size.height <= height * WHOLE_PAGE_RATIO) return png;
  const part = { left: 0, top: Math.max(0, Math.min(y, size.height - height)), width: size.width, height };
  return (await loadSharp())(png, { limitInputPixels: false }).extract(part).toBuffer();
}

/** Scrolls the page about for `use`, which gets the whole page's box, and puts it back afterwards. */
export async function whileStitching<Result>(
  context: TabContext,
  use: (whole: Box) => Promise<Result>,
  ref?: number,
  ofContent = false,
): Promise<Result> {
  const stitchInTurn = async () => {
    const whole = await context.top.current.beginStitching(ref, ofContent);
    try {
      return await use(whole);
    } finally {
      await unlessInterrupted(context.despiteCancellation().top.current.endStitching());
    }
  };
  return context.tab.actions.run(stitchInTurn, context.scope.signal);
}

/** `wanted` is in the coordinates of the page. */
async function captureArea(context: TabContext, wanted: Box): Promise<Shot> {
  const tiles = await captureTiles(context, wanted);
  return { png: await joinTiles(tiles), cssWidth: tiles.cssWidth };
}

interface Tiles {
  cssWidth: number;
  width: number;
  height: number;
  parts: {
    png: Buffer;
    cut: { left: number; top: number; width: number; height: number };
    left: number;
    top: number;
  }[];
}

export async function joinTiles({ width, height, parts }: Tiles): Promise<Buffer> {
  const sharp = await loadSharp();
  const layers = parts.map(async ({ png, cut, left, top }) => {
    const { data, info } = await sharp(png).extract(cut).raw().toBuffer({ resolveWithObject: true });
    return { input: data, raw: { width: info.width, height: info.height, channels: info.channels }, left, top };
  });
  const canvas = sharp({ create: { width, height, channels: 3, background: 'white' }, limitInputPixels: false });
  return canvas
    .composite(await Promise.all(layers))
    .removeAlpha()
    .png()
    .toBuffer();
}

export async function captureTiles(context: TabContext, wanted: Box): Promise<Tiles> {
  const area = {
    ...wanted,
    width: Math.min(wanted.width, MAX_WIDTH_PX),
    height: Math.min(wanted.height, MAX_HEIGHT_PX),
  };
  if (area.width < wanted.width || area.height < wanted.height) {
    context.scope.remarks.push(
      `Of ${wanted.width} by ${wanted.height} px, only the first ${area.width} by ${area.height} are shown.`,
    );
  }
  const parts: Tiles['parts'] = [];
  let ratio = 1;
  const captureTile = async (corner: Point): Promise<Box> => {
    const view = await context.top.seen.showTile(corner);
    const { png, cssWidth } = await captureViewport(context);
    const size = pngSize(png);
    ratio = size.width / cssWidth;
    const part = intersect(intersect(view, area), { ...area, ...corner });
    const onScreen = scaled(
      { ...part, x: part.x - view.x + view.onScreen.x, y: part.y - view.y + view.onScreen.y },
      ratio,
    );
    const { x: left, y: top, width, height } = intersect(onScreen, { x: 0, y: 0, ...size });
    if (width < 1 || height < 1) return part;
    parts.push({
      png,
      cut: { left, top, width, height },
      left: Math.round((part.x - area.x) * ratio),
      top: Math.round((part.y - area.y) * ratio),
    });
    return part;
  };
  for (let y = area.y, rowHeight = 1; y < area.y + area.height && rowHeight >= 1; y += rowHeight) {
    for (let x = area.x, tileWidth = 1; x < area.x + area.width && tileWidth >= 1; x += tileWidth) {
      const tile = await captureTile({ x, y });
      tileWidth = tile.width;
      if (x === area.x) rowHeight = tile.height;
    }
  }
  const { width, height } = scaled(area, ratio);
  return { cssWidth: area.width, width, height, parts };
}

async function captureElement(context: TabContext, selector: string, isWhole = false): Promise<Shot> {
  const { frame, ref } = await untilReady(context, async () => ifVisible(await findOne(context, selector)));
  const viewport = await context.top.current.viewport();
  const own = await frame.seen.bounds(ref, true);
  if (await frame.seen.scrollsWithin(ref)) {
    if (isWhole && !frame.parent) return whileStitching(context, (box) => captureArea(context, box), ref, true);
    context.scope.remarks.push(
      `A part of the element is scrolled out of sight.${frame.parent ? '' : ' full_page takes all of it.'}`,
    );
  }
  if (!frame.parent && (own.height > viewport.height || own.width > viewport.width)) {
    return whileStitching(context, (box) => captureArea(context, box), ref);
  }
  const box = await boxOnScreen(frame, own, true);
  const { png, cssWidth } = await captureViewport(context);
  const size = pngSize(png);
  const wanted = scaled(box, size.width / cssWidth);
  const { x: left, y: top, width, height } = intersect(wanted, { x: 0, y: 0, ...size });
  if (width < 1 || height < 1)
    throw new ToolError('not_actionable', 'The element lies outside the viewport. Scroll, then try again.');
  if (width < wanted.width - 1 || height < wanted.height - 1)
    context.scope.remarks.push('Only a part of the element fits the viewport.');
  const sharp = await loadSharp();
  return {
    png: await sharp(png).extract({ left, top, width, height }).toBuffer(),
    cssWidth: (width * cssWidth) / size.width,
  };
}

async function paintOver(png: Buffer, boxes: Box[], cssWidth: number): Promise<Buffer> {
  const size = pngSize(png);
  const patches = boxes
    .map((box) => intersect(scaled(box, size.width / cssWidth), { x: 0, y: 0, ...size }))
    .filter(({ width, height }) => width > 0 && height > 0)
    .map(
      ({ x, y, width, height }) =>
        ({ left: x, top: y, input: { create: { width, height, channels: 3, background: 'gray' } } }) as const,
    );
  return patches.length > 0 ? (await loadSharp())(png).composite(patches).toBuffer() : png;
}

function intersect(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

function scaled({ x, y, width, height }: Box, ratio: number): Box {
  const round = (length: number) => Math.round(length * ratio);
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}
