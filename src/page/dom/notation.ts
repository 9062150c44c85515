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

/** The number of an entry in an ordered list, given that of the entry before it. */
function ordinalAfter(previous: number | undefined, entry: Element, list: HTMLOListElement): number {
  const first = () => (list.reversed && !list.hasAttribute('start') ? list.childElementCount : list.start);
  return (
    Number(entry.getAttribute('value')) || (previous === undefined ? first() : previous + (list.reversed ? -1 : 1))
  );
}

const ordinals = new WeakMap<Element, number>();

/** Such as `3.` or `c.`. Call for a list's entries in their order. Undefined outside an ordered list. */
export function ordinalOf(entry: Element): string | undefined {
  const { parentElement: list, previousElementSibling: previous } = entry;
  if (!(list instanceof HTMLOListElement)) return undefined;
  const ordinal = ordinalAfter(previous ? (ordinals.get(previous) ?? 0) : undefined, entry, list);
  ordinals.set(entry, ordinal);
  const letter = /^a$/i.test(list.type) && ordinal >= 1 && ordinal <= 26;
  return `${letter ? String.fromCharCode(list.type.charCodeAt(0) + ordinal - 1) : ordinal}.`;
}
