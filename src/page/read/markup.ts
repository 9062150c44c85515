/** The visible page as plain HTML, shadow roots flattened, for the daemon to turn into Markdown. */
import { parseUrl } from '../../common/address.ts';
import type { Fragment, PageApi } from '../../protocol/page/api.ts';
import { frameKeyOf, isLargerThanPixel } from '../dom/frames.ts';
import { elementOf } from '../dom/refs.ts';
import { gapAround } from '../dom/text.ts';
import { isElement, isFrame, isText } from '../dom/tree.ts';
import { drawnChildren, hidesSubtree } from '../dom/visibility.ts';

const MAX_CHARS = 3_000_000;
const KEPT_TAGS =
  /^(h[1-6]|p|a|img|br|hr|ul|ol|li|dl|dt|dd|pre|code|em|i|strong|b|del|blockquote|table|caption|thead|tbody|tfoot|tr|th|td|main|article|section|nav|aside|header|footer|figure|figcaption)$/;
/** Beside the content's own, those by which an article is told from what surrounds it. */
const KEPT_ATTRIBUTES = ['href', 'src', 'alt', 'start', 'colspan', 'id', 'class', 'role'];

const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function attributesOf(element: Element): string {
  return KEPT_ATTRIBUTES.map((name) => {
    const value = element.getAttribute(name);
    const isAddress = name === 'href' || name === 'src';
    const shown = value !== null && isAddress ? parseUrl(value, document.baseURI)?.href : value;
    return !shown || (isAddress && /^(data|javascript):/.test(shown))
      ? ''
      : ` ${name}="${escapeHtml(shown.slice(0, 2000))}"`;
  }).join('');
}

export const markup: PageApi['markup'] = (ref) => {
  const fragment: Fragment = [];
  let html = '';
  let size = 0;
  const write = (element: Element) => {
    const style = getComputedStyle(element);
    if (hidesSubtree(element, style) || size + html.length > MAX_CHARS) return;
    const isShown = style.visibility === 'visible';
    if (isFrame(element)) {
      if (!isShown || !isLargerThanPixel(element)) return;
      fragment.push(html, { frame: frameKeyOf(element), depth: 0 });
      size += html.length;
      html = '';
      return;
    }
    const gap = gapAround(element, style.display);
    const tag = KEPT_TAGS.test(element.localName) ? element.localName : gap === '\n' ? 'div' : 'span';
    if (tag === 'img' && !isShown) return;
    html += `${gap === ' ' ? ' ' : ''}<${tag}${attributesOf(element)}>`;
    for (const child of drawnChildren(element, style)) {
      if (isElement(child)) write(child);
      else if (isShown && isText(child)) html += escapeHtml(child.data.slice(0, MAX_CHARS));
    }
    if (!/^(img|br|hr)$/.test(tag)) html += `</${tag}>`;
  };
  const root = typeof ref === 'number' ? elementOf(ref) : (document.body ?? document.documentElement);
  if (root) write(root);
  if (size + html.length > MAX_CHARS) html += '<p>(The page goes on. Read the rest with a selector.)</p>';
  return [...fragment, html];
};
