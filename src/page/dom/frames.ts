import type { FrameKey } from '../../protocol/page/places.ts';
import { documentId } from '../observe/lifecycle.ts';
import { isFrame, queryAll } from './tree.ts';
import { isVisible } from './visibility.ts';

const keys = new WeakMap<Element, FrameKey>();
const frames = new Map<FrameKey, Element>();
let made = 0;

export function frameKeyOf(frame: Element): FrameKey {
  const key = keys.get(frame) ?? `${documentId}.${++made}`;
  if (!frames.has(key)) {
    for (const [other, element] of frames) if (!element.isConnected) frames.delete(other);
    keys.set(frame, key);
    frames.set(key, frame);
  }
  return key;
}

export function frameElement(key: FrameKey): Element | null {
  const frame = frames.get(key);
  return frame?.isConnected ? frame : null;
}

/** Trackers hide in frames of one pixel. */
export function isLargerThanPixel(frame: Element): boolean {
  return frame.clientWidth > 1 && frame.clientHeight > 1;
}

export function slotOfFrame(frame: Element): { frame: FrameKey; hasSource: boolean } {
  return {
    frame: frameKeyOf(frame),
    hasSource: /^https?:/.test(Reflect.get(frame, 'src') ?? '') && !frame.hasAttribute('srcdoc'),
  };
}

export function visibleFrames(): FrameKey[] {
  return queryAll('iframe,frame,object,embed')
    .filter((frame) => isFrame(frame) && isLargerThanPixel(frame) && isVisible(frame))
    .map(frameKeyOf);
}
