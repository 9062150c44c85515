import { computeAccessibleName } from 'dom-accessibility-api';
import { clip, collapse, quote } from '../../common/text.ts';
import { clickability, isScroller } from './clickable.ts';
import { generatedText } from './generated-text.ts';
import { maskPasswords } from './passwords.ts';
import { isControl, roleOf } from './roles.ts';
import { seenTextOf, textOf } from './text.ts';
import { isFrame, isText, labelsOf, shadowOf } from './tree.ts';

const MAX_NAME_CHARS = 200;
const MAX_TEXT_AS_NAME_CHARS = 80;
const PLAIN_INLINE = /^(span|code|em|strong|b|i|small|sub|sup|kbd|samp|var|mark|u|s)$/;
const NAMING_ATTRIBUTES = ['aria-label', 'aria-labelledby', 'aria-hidden', 'role'];
const LABELLED_FIELDS = 'textarea,select,input:not([type=submit],[type=reset],[type=button],[type=image])';
const SHOWN_BY_TAG = /^(canvas|video|audio|embed|object)$/;

export interface RoleAndName {
  role: string;
  name: string;
}

export function roleAndNameOf(element: Element, role = roleOf(element)): RoleAndName {
  if (role && isControl(element, role)) return { role, name: nameOf(element) };
  const given = authorName(element);
  if (isFrame(element)) return { role: 'iframe', name: given };
  if (SHOWN_BY_TAG.test(element.localName)) return { role: element.localName, name: given };
  const style = getComputedStyle(element);
  // What a scroller shows changes as it scrolls, so that is no part of its name.
  if (isScroller(element, style)) return { role: 'scrollable', name: given };
  // A button that shows on hover must not rename its row.
  const words = seenTextOf(element, 500, false) || seenTextOf(element, 500);
  const text = clip(collapse(withoutGlyphs(words)), MAX_TEXT_AS_NAME_CHARS);
  const name = given || text || imageName(element) || alternativeName(element);
  return { role: clickability(element, style) ? 'clickable' : (role ?? 'generic'), name };
}

export function labelFor({ role, name }: RoleAndName): string {
  return name ? `${role} ${quote(name)}` : role;
}

/** The name that an author gave, as opposed to one taken from the content. */
export function authorName(element: Element): string {
  if (element.matches('[aria-label],[aria-labelledby],[alt],progress,meter')) return nameOf(element);
  const caption = element.matches('fieldset,table,svg') && element.querySelector(':scope > :is(legend,caption,title)');
  return clip(collapse((caption ? caption.textContent : element.getAttribute('title')) ?? ''), MAX_NAME_CHARS);
}

function imageName(element: Element): string {
  const image = element.querySelector('[alt],[aria-label],[title],svg');
  return image ? authorName(image) : '';
}

function nameOf(element: Element): string {
  const name =
    withoutGlyphs(plainContentName(element) || plainLabelName(element)) || withoutGlyphs(computedName(element));
  return clip(collapse(name || withoutGlyphs(fallbackName(element))), MAX_NAME_CHARS);
}

/** An icon font draws private-use characters, which mean nothing as text. */
export function withoutGlyphs(text: string): string {
  return text.replace(/\p{Co}/gu, '').trim();
}

function alternativeName(element: Element): string {
  const sides = [element, element.firstElementChild].flatMap((each) =>
    each ? ['::before', '::after'].map((side) => getComputedStyle(each, side)) : [],
  );
  return clip(collapse(withoutGlyphs(sides.map(generatedText).join(' '))), MAX_TEXT_AS_NAME_CHARS);
}

/** Most links and buttons hold plain text, and the full computation costs fifty times as much. */
function plainContentName(element: Element): string {
  if (element.localName === 'button' && !element.firstElementChild && labelsOf(element).length === 0)
    return hasNoNaming(element) && !hasGeneratedText(element) ? element.textContent.trim() : '';
  if (element.localName !== 'a' || !(element instanceof HTMLElement)) return '';
  return holdsOnlyText(element) && !hasGeneratedText(element) ? element.innerText.trim() : '';
}

function holdsOnlyText(element: Element): boolean {
  for (let child = element.firstElementChild; child; child = child.nextElementSibling)
    if (!PLAIN_INLINE.test(child.localName) || !holdsOnlyText(child)) return false;
  return hasNoNaming(element);
}

/** Another shortcut: most fields have one label that holds nothing but text and the field. */
function plainLabelName(field: Element): string {
  const [label, second] = field.matches(LABELLED_FIELDS) ? labelsOf(field) : [];
  if (!label || second || !hasNoNaming(field) || !hasNoNaming(label) || hasGeneratedText(label)) return '';
  const isShown = label.getClientRects().length > 0 && getComputedStyle(label).visibility === 'visible';
  const parts = [...label.childNodes].map((node) => (isText(node) ? node.data : node === field ? ' ' : undefined));
  return parts.includes(undefined) || !isShown ? '' : maskPasswords(parts.join('').trim());
}

function hasNoNaming(element: Element): boolean {
  return !shadowOf(element) && !NAMING_ATTRIBUTES.some((name) => element.hasAttribute(name));
}

function hasGeneratedText(element: Element): boolean {
  return ['::before', '::after'].some((side) => getComputedStyle(element, side).content.includes('"'));
}

function computedName(element: Element): string {
  const options = { computedStyleSupportsPseudoElements: true, getComputedStyle: styleForNaming };
  // A hidden native control is named by its label all the same.
  const hidden = element.localName === 'input' && !element.getClientRects().length;
  // A name can take in the value of a field that sits inside the label.
  return maskPasswords(withIndexedLabels(element, () => computeAccessibleName(element, { ...options, hidden })));
}

/** dom-accessibility-api reads `labels`, which is as slow as the document is long. No script of the page's runs meanwhile. */
function withIndexedLabels(element: Element, compute: () => string): string {
  const isShadowed =
    'labels' in element &&
    !Object.hasOwn(element, 'labels') &&
    Reflect.defineProperty(element, 'labels', { value: labelsOf(element), configurable: true });
  try {
    return compute();
  } finally {
    if (isShadowed) Reflect.deleteProperty(element, 'labels');
  }
}

/** dom-accessibility-api splits words by `display` alone, and would name a tree's branch after all its content. */
function styleForNaming(element: Element, pseudo?: string | null): CSSStyleDeclaration {
  const style = getComputedStyle(element, pseudo);
  if (pseudo) {
    const text = generatedText(style);
    const getPropertyValue = (name: string) =>
      name !== 'content' ? style.getPropertyValue(name) : text ? `"${text}"` : 'none';
    return { getPropertyValue } as CSSStyleDeclaration;
  }
  const isBranch = element.matches('[role=treeitem] [role=group]');
  if (!(isBranch || element.matches('br,img,svg')) || style.display === 'none') return style;
  const display = isBranch ? 'none' : 'block';
  return {
    getPropertyValue: (name) => (name === 'display' ? display : style.getPropertyValue(name)),
  } as CSSStyleDeclaration;
}

function fallbackName(element: Element): string {
  if (element.localName === 'area') return element.getAttribute('alt') ?? '';
  const hint = element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder');
  if (hint) return hint;
  if (element instanceof HTMLInputElement && element.type === 'file') return 'Choose File';
  const namedByContent = /^(button|link|tab$|option|menuitem|treeitem|checkbox|radio$|switch)/.test(
    roleOf(element) ?? '',
  );
  return namedByContent ? textOf(element, MAX_NAME_CHARS) : '';
}
