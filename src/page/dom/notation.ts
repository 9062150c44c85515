/** What a person sees in how text is set, and its letters alone would lose. */

const MARKED = new Set(['sup', 'del', 's', 'strike']);
const INFIX: Record<string, string | undefined> = { mfrac: '/', msup: '^', msub: '_', mroot: ' root ' };

/** The signs to put around an element's text. Without them 10² would read as 102, and a price that is struck out as the price. */
export function marksAround(
  element: Element,
  style?: CSSStyleDeclaration,
): [before: string, after: string] | undefined {
  const isMarked =
    MARKED.has(element.localName) ||
    ((element.hasAttribute('class') || element.hasAttribute('style')) &&
      (style ?? getComputedStyle(element)).textDecorationLine.includes('through') &&
      element.firstChild?.nodeType === 3);
  if (!isMarked || !element.textContent.trim() || element.querySelector('a,button,input,div,p')) return undefined;
  return element.localName === 'sup' ? ['^', ''] : ['~~', '~~'];
}

/** A formula in one line. */
export function formulaOf(math: Element): string {
  if (/^annotation/.test(math.localName)) return '';
  if (!math.firstElementChild) return math.textContent.trim();
  const parts = [...math.children].map(formulaOf);
  const [first = '', ...rest] = parts.map((part) => (/^[\p{L}\d.]+$/u.test(part) ? part : `(${part})`));
  if (math.localName === 'msqrt') return `√(${parts.join('')})`;
  if (/^(msubsup|munderover)$/.test(math.localName)) return `${first}_${rest.join('^')}`;
  const infix = INFIX[math.localName];
  return infix ? [first, ...rest].join(infix) : parts.join(/^mt(able|r)$/.test(math.localName) ? '; ' : '');
}
