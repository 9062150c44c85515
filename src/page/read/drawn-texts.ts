/** What a picture of the page would show as text. The daemon looks for secrets in it, so that no page is told them. */

import type { DrawnText, PageApi } from '../../protocol/page/api.ts';
import type { Box } from '../../protocol/page/places.ts';
import { toBox } from '../dom/geometry.ts';
import { isConcealed } from '../dom/passwords.ts';
import { allRoots, isElement } from '../dom/tree.ts';
import { onScreen } from '../dom/zoom.ts';

const MAX_DRAWN_CHARS = 50_000;
const NEVER_DRAWN = 'script,style,noscript,textarea';

export const drawnTexts: PageApi['drawnTexts'] = (scope) => {
  const found: DrawnText[] = [];
  const range = document.createRange();
  const add = (text: string, rect: Box, holdsSecret = false) => {
    const isInView = rect.width > 0 && rect.y < innerHeight && rect.y + rect.height > 0;
    if (scope === 'document' || isInView)
      found.push({ text: text.slice(0, MAX_DRAWN_CHARS), box: toBox(rect), holdsSecret });
  };
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
        if (node.value && !/^(password|hidden)$/.test(node.type)) add(node.value, onScreen(node), isConcealed(node));
        else if (node.placeholder) add(node.placeholder, onScreen(node));
      } else if (node instanceof HTMLSelectElement) {
        const options = node.multiple || node.size > 1 ? node.options : node.selectedOptions;
        add([...options].map(({ label }) => label).join(' '), onScreen(node));
      } else if (node instanceof HTMLAnchorElement && scope === 'document') {
        // A PDF keeps the addresses of links.
        add(node.href, onScreen(node));
      } else if (!isElement(node) && node.nodeValue?.trim() && !node.parentElement?.matches(NEVER_DRAWN)) {
        range.selectNodeContents(node);
        add(node.nodeValue, onScreen(node.parentElement ?? document.documentElement, range.getBoundingClientRect()));
      }
    }
  }
  return found;
};
