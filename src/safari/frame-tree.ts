/** Reading across a page's frames, cross-origin ones too. */
import type { Fragment, FrameKey, OutlineOptions } from '../common/page-api.ts';
import type { Frame } from './frame.ts';
import { ifReadable } from './interruptions.ts';

const MAX_FRAMES = 50;
const MAX_CHARS = 16_000_000;

export interface Stitched {
  text: string;
  /** The frames that were read, the first one first. */
  frames: Frame[];
}

/** Joins a document's lines with those of its frames, each in its place. */
export async function stitch(
  root: Frame,
  read: (frame: Frame, depth: number) => Promise<Fragment>,
  maxFrames = MAX_FRAMES,
): Promise<Stitched> {
  const frames = [root];
  const chunks: string[] = [];
  let size = 0;
  const append = async (frame: Frame, fragment: Fragment) => {
    for (const part of fragment) {
      if (typeof part === 'string') {
        size += part.length;
        chunks.push(part);
        continue;
      }
      const child = frame.child(part.frame);
      const hasRoom = frames.length <= maxFrames && size < MAX_CHARS;
      const inner = hasRoom ? await ifReadable(read(child, part.depth)) : undefined;
      const reason = !hasRoom ? 'the page has too many' : child.url ? 'its site is blocked' : 'it went away';
      if (inner) frames.push(child);
      await append(child, inner ?? [`${'  '.repeat(part.depth)}(This frame was not read: ${reason}.)`]);
    }
  };
  await append(root, await read(root, 0));
  await restoreFocus(root);
  return { text: chunks.join('\n'), frames };
}

export function readOutline(root: Frame, { ref, ...options }: OutlineOptions, maxFrames?: number): Promise<Stitched> {
  const read = (frame: Frame, depth: number) =>
    frame === root && ref !== undefined
      ? frame.seen.outline({ ...options, ref })
      : frame.current.outline({ ...options, depth });
  return stitch(root, read, maxFrames);
}

/** Visits the top document and its visible frames. `visit` names the frames below the one that it was given. */
export async function eachFrame(top: Frame, visit: (frame: Frame) => Promise<FrameKey[]>): Promise<void> {
  const waiting = (await visit(top)).map((key) => top.child(key));
  for (const frame of waiting) {
    const below = (await ifReadable(visit(frame))) ?? [];
    waiting.push(...below.map((key) => frame.child(key)));
    waiting.length = Math.min(waiting.length, MAX_FRAMES);
  }
}

/** Brings the page script to every visible frame, and picks up what it has gathered there. */
export async function visitFrames(top: Frame): Promise<void> {
  await eachFrame(top, (frame) => frame.current.frames());
  await restoreFocus(top);
}

/** Any call to the top document takes the focus back, where it was the driver that moved it. */
export async function restoreFocus({ page }: Frame): Promise<void> {
  if (page.tab.focusIsInFrame) await page.top.current.ping();
}
