import { PAGE_GOES_ON } from '../../common/gaps.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Fragment } from '../../protocol/page/places.ts';
import { isLargerThanPixel, slotOfFrame } from '../dom/frames.ts';
import { noticeOfMissing } from '../dom/missing-content.ts';
import { asGap } from '../dom/reading.ts';
import { elementOf } from '../dom/refs.ts';
import type { Style } from '../dom/style.ts';
import { markingBuffer, walkText } from '../dom/text.ts';
import { embeddedPdf, ownPdf } from './pdf-slots.ts';

export const MAX_TEXT_CHARS = 8_000_000;

export const pageText: PageApi['text'] = ({ ref, includeHidden = false, onlyShown = false }) => {
  const pdf = !onlyShown && ownPdf();
  if (pdf) return [pdf];
  const root = ref === undefined ? document.documentElement : elementOf(ref);
  const fragment: Fragment = [];
  const buffer = markingBuffer(MAX_TEXT_CHARS);
  const frame = (element: Element) => {
    if (includeHidden || isLargerThanPixel(element))
      fragment.push(buffer.take(), { ...slotOfFrame(element), depth: 0, ...(onlyShown && { hasSource: false }) });
  };
  const enter = (element: Element, style: Style) => {
    const slot = embeddedPdf(element) ?? noticeOfMissing(element, style);
    if (slot) fragment.push(buffer.take(), slot);
  };
  // An agent that asks for hidden text knows what it gets.
  const sink = Object.assign(
    buffer,
    { frame },
    onlyShown ? { unseen: () => true, showsNotation: false } : { enter },
    includeHidden && { unseen: undefined },
  );
  const isWhole = !root || walkText(root, sink, includeHidden);
  fragment.push(buffer.take().slice(0, MAX_TEXT_CHARS));
  if (!isWhole) fragment.push(asGap(PAGE_GOES_ON));
  return fragment.filter(Boolean);
};

export const surveyGaps: PageApi['surveyGaps'] = () => {
  if (document.documentElement)
    walkText(document.documentElement, { text: () => true, gap() {}, enter: noticeOfMissing });
};
