import type { Fragment, PageApi } from '../../protocol/page/api.ts';
import { frameKeyOf, isLargerThanPixel } from '../dom/frames.ts';
import { elementOf } from '../dom/refs.ts';
import { TextBuffer, walkText } from '../dom/text.ts';

export const MAX_TEXT_CHARS = 8_000_000;

export const pageText: PageApi['text'] = ({ ref, includeHidden = false }) => {
  const root = ref === undefined ? document.documentElement : elementOf(ref);
  const fragment: Fragment = [];
  const buffer = new TextBuffer(MAX_TEXT_CHARS);
  const frame = (element: Element) => {
    if (includeHidden || isLargerThanPixel(element))
      fragment.push(buffer.take(), { frame: frameKeyOf(element), depth: 0 });
  };
  const isWhole = !root || walkText(root, Object.assign(buffer, { frame }), includeHidden);
  fragment.push(buffer.take().slice(0, MAX_TEXT_CHARS));
  if (!isWhole) fragment.push('(The page goes on. Read the rest with a selector.)');
  return fragment.filter(Boolean);
};
