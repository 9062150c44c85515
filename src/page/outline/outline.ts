import type { PageApi } from '../../protocol/page/api.ts';
import type { Fragment } from '../../protocol/page/places.ts';
import { floatingOver, isDeclaredModal, openModal } from '../dom/modal.ts';
import { asGap } from '../dom/reading.ts';
import { elementOf, forgetMentions, settleRedraw } from '../dom/refs.ts';
import { MAX_TEXT_CHARS } from '../read/page-text.ts';
import { ownPdf } from '../read/pdf-slots.ts';
import { cachedBlocks, isLargePage, walkWithCache } from './cache.ts';
import { BREAK, type Item } from './items.ts';
import { beginWalk, gatherItems } from './walk.ts';
import { OutlineWriter } from './writer.ts';

/** Well within the time after which the daemon takes a page for stuck. */
const LONGEST_WALK_MS = 8000;
const SLICE_MS = 40;

export const outline: PageApi['outline'] = (options) => {
  const depth = options.depth ?? 0;
  const writer = new OutlineWriter(options, MAX_TEXT_CHARS);
  const modal = options.ref === undefined ? openModal() : undefined;
  const whole = options.ref === undefined ? document.documentElement : elementOf(options.ref);
  if (!whole) return [];
  if (modal)
    writer.line(
      asGap(`(A modal dialog is open.${options.forComparing ? '' : ' The page behind it is left out.'})`),
      depth,
    );
  if (ownPdf())
    writer.line(asGap('(This is a PDF. The outline has only a part of it; read_text gives every page.)'), depth);
  if (options.ref === undefined) settleRedraw();
  const isPlain = modal && !isDeclaredModal(modal);
  const inFront = modal && (isPlain || !options.forComparing) ? [modal, ...floatingOver(modal)] : [];
  beginWalk(isPlain ? inFront : []);
  const items: Item[] = [];
  const roots = modal && !options.forComparing ? inFront : [whole];
  const purpose =
    roots[0] !== document.documentElement ? 'part' : options.forComparing && !options.isAfresh ? 'compare' : 'read';
  const isWhole = walkWithCache(purpose, LONGEST_WALK_MS, () => {
    for (const root of roots) {
      gatherItems(root, items);
      items.push(BREAK);
    }
  });
  writer.write(items, depth);
  return writer.finish(isWhole);
};

let compared = '';

export function outlineBefore(): Fragment {
  const fragment = outline({ forComparing: true });
  compared = String(fragment);
  // No answer shows these lines as they are now.
  forgetMentions();
  return fragment;
}

/** The cache can miss a change by CSS alone, so it is never what says that there was none. */
export function outlineAfter(): Fragment {
  const fragment = outline({ forComparing: true });
  return isLargePage() && String(fragment) === compared ? outline({ forComparing: true, isAfresh: true }) : fragment;
}

export const readAhead: PageApi['readAhead'] = () => {
  const before = cachedBlocks();
  beginWalk([]);
  const isWhole = walkWithCache('ahead', SLICE_MS, () => gatherItems(document.documentElement, []));
  forgetMentions();
  return !isWhole && cachedBlocks() > before;
};
