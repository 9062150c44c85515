/** Text that CSS writes before or after an element. */

import { elementsOfRule, selectorsOfRules } from './style-rules.ts';

/** Bullets, arrows and an icon font's glyphs say nothing. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%*+−✓✔✗✘]|^-$/u;

const writingRules = selectorsOfRules(({ selectorText, style: { content } }) => {
  const said = content.replace(/url\(.*?\)|^(none|normal)$|["']/g, '');
  return /::(before|after)/.test(selectorText) && MEANINGFUL.test(said);
});

/** Null where any element may have some. */
let writers: Set<Element> | null | undefined;

export function forgetGeneratedText(): void {
  writers = undefined;
}

/** What CSS says in a pseudo-element. `content: "X" / "Close"` says Close. */
export function generatedText(style: CSSStyleDeclaration): string {
  const tokens: string[] = style.content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const strings = tokens.slice(tokens.indexOf('/') + 1).filter((token) => token.startsWith('"'));
  const unescaped = (token: string) =>
    token
      .slice(1, -1)
      .replace(/\\[\da-f]{1,6} ?/gi, ' ')
      .replace(/\\(.)/g, '$1');
  const isShown =
    strings.length > 0 && style.display !== 'none' && style.visibility === 'visible' && !isFadedOrShrunk(style);
  return isShown ? strings.map(unescaped).join('') : '';
}

function isFadedOrShrunk({ opacity, fontSize, color, transform, scale }: CSSStyleDeclaration): boolean {
  return (
    opacity === '0' ||
    fontSize === '0px' ||
    /^rgba.*, 0\)$/.test(color) ||
    scale === '0' ||
    transform.startsWith('matrix(0, 0, 0, 0')
  );
}

export function mayGenerateText(element: Element): boolean {
  if (writers === undefined) {
    const lists = writingRules()?.map(elementsOfRule);
    writers = lists?.every((list) => list !== undefined) ? new Set(lists.flat()) : null;
  }
  return writers?.has(element) ?? true;
}

/** The children between text nodes, of no document, for what can be seen before and after them. */
export function withGeneratedText(element: Element, children: Node[]): Node[] {
  if (!mayGenerateText(element)) return children;
  const [before = [], after = []] = ['::before', '::after'].map((side) => {
    const style = getComputedStyle(element, side);
    const text = generatedText(style).replace(/\p{Co}/gu, '');
    if (!MEANINGFUL.test(text.trim())) return [];
    // An editor's placeholder and a listing's line numbers are no part of their text.
    if ((element as HTMLElement).isContentEditable || element.closest('pre')) return [];
    return [new Text(style.display === 'inline' ? text : ` ${text} `)];
  });
  return before.length + after.length > 0 ? [...before, ...children, ...after] : children;
}
