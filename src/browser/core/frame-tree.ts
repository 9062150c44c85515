/** Reading across a page's frames, cross-origin ones too. */

import { plural } from '../../common/text.ts';
import type { OutlineOptions } from '../../protocol/page/api.ts';
import type { Box, Fragment, FrameKey, PdfSlot } from '../../protocol/page/places.ts';
import { ifReadable } from './interruptions.ts';
import type { Frame } from './tab-context.ts';

const MAX_FRAMES = 50;
/** WebKit gives a page no more frames than this. */
const MAX_LISTED = 1000;
const MAX_CHARS = 16_000_000;
const TOO_MANY_PDFS = '(A PDF was not read: the page has too much text.)';

export interface JoinedText {
  text: string;
  /** The frames that were read, the first one first. */
  frames: Frame[];
  /** Those that there was no room for. */
  skipped: Frame[];
}

export type PdfReader = (frame: Frame, slot: PdfSlot) => Promise<string>;

/** Joins a document's lines with those of its frames, each in its place. */
export async function readAcrossFrames(
  root: Frame,
  read: (frame: Frame, depth: number) => Promise<Fragment>,
  { maxFrames = MAX_FRAMES, readPdf }: { maxFrames?: number | undefined; readPdf?: PdfReader } = {},
): Promise<JoinedText> {
  const frames = [root];
  const chunks: string[] = [];
  const skipped: Frame[] = [];
  let size = 0;
  const gap = (line: string, depth = 0) => {
    root.context.scope.gaps.add(line);
    return '  '.repeat(depth) + line;
  };
  const append = async (frame: Frame, fragment: Fragment) => {
    for (const part of fragment) {
      if (typeof part === 'string' || 'pdf' in part) {
        const text =
          typeof part === 'string' ? part : size < MAX_CHARS ? await readPdf?.(frame, part) : gap(TOO_MANY_PDFS);
        size += text?.length ?? 0;
        chunks.push(text ?? '');
        continue;
      }
      const child = frame.child(part.frame);
      const hasRoom = frames.length <= maxFrames && size < MAX_CHARS;
      const inner = hasRoom ? await ifReadable(read(child, part.depth)) : undefined;
      const reason = !hasRoom ? 'the page has too many' : child.url ? 'its site is blocked' : 'it went away';
      if (inner) frames.push(child);
      if (!hasRoom) skipped.push(child);

      if (inner && part.hasSource && child.url === 'about:blank' && inner.every(isEmpty))
        chunks.push(
          gap(
            `(This frame has not loaded, or its site refuses to be framed. Scroll to it, or open its address.)`,
            part.depth,
          ),
        );
      await append(child, inner ?? [gap(`(This frame was not read: ${reason}.)`, part.depth)]);
    }
  };
  await append(root, await read(root, 0));
  await restoreFocus(root);
  return { text: chunks.join('\n'), frames, skipped };
}

const isEmpty = (part: Fragment[number]) => typeof part === 'string' && /^(<div><\/div>)?$/.test(part);

/** `first` is the root's own part, where an earlier question has brought that. */
export function readOutline(
  root: Frame,
  { ref, ...options }: OutlineOptions,
  { maxFrames, first }: { maxFrames?: number; first?: Fragment | undefined } = {},
): Promise<JoinedText> {
  const read = async (frame: Frame, depth: number) => {
    if (frame === root && first) return first;
    return frame === root && ref !== undefined
      ? frame.seen.outline({ ...options, ref })
      : frame.current.outline({ ...options, depth });
  };
  return readAcrossFrames(root, read, { maxFrames });
}

/**
 * Visits the top document and its visible frames. `visit` names the frames below the one that it was given.
 * Gives the frames that there was no room for.
 */
export async function eachFrame(top: Frame, visit: (frame: Frame) => Promise<FrameKey[]>): Promise<Frame[]> {
  const childrenOf = (frame: Frame, keys: FrameKey[] = []) => keys.slice(0, MAX_LISTED).map((key) => frame.child(key));
  const found = childrenOf(top, await visit(top));
  for (const [index, frame] of found.entries()) {
    if (index === MAX_FRAMES) break;
    found.push(...childrenOf(frame, await ifReadable(visit(frame))));
  }
  return found.slice(MAX_FRAMES);
}

/** For a search, which must not pass for a whole one. */
export function describeUnsearched(skipped: Frame[]): string[] {
  return skipped.length > 0
    ? [`${plural(skipped.length, 'frame')} beyond the first ${MAX_FRAMES} went unsearched.`]
    : [];
}

/** Brings the page script to every visible frame, and picks up what it has gathered there. */
export async function reachAllFrames(top: Frame): Promise<void> {
  await eachFrame(top, (frame) => frame.current.frames());
  await restoreFocus(top);
}

/** Any call to the top document takes the focus back, where it was a command that moved it. */
export async function restoreFocus({ context }: Frame): Promise<void> {
  if (context.tab.memory.isFocusInFrame) await context.top.current.ping();
}

/** Carries a box in a frame's viewport up to the top document's. */
export async function boxOnScreen(frame: Frame, box: Box, reveal = false): Promise<Box> {
  const { parent } = frame;
  return parent
    ? boxOnScreen(parent, await parent.current.boundsThroughFrame(frame.path.at(-1) ?? '', box, reveal), reveal)
    : box;
}

/** The sites of a frame and of the frames around it. SameSite cookies go only to a site that all of them share. */
export async function initiatorsIn(frame: Frame): Promise<string[]> {
  if (frame.doc === undefined) await frame.current.ping();
  return [await frame.provenSite(), ...(await frame.sitesAround())];
}
