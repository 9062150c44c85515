/** The numbers that the browser draws before the entries of an ordered list. */

const LISTS = 'ol,ul,menu';
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_ROMAN = 3999;

let ordinalsByList = new WeakMap<Element, Map<Element, number>>();

/** Call whenever the page may have changed. */
export function forgetOrdinals(): void {
  ordinalsByList = new WeakMap();
}

/** Such as `3.`, `c.` or `IV.`. Undefined for an entry that has no number. */
export function ordinalOf(entry: Element, listStyleType: string): string | undefined {
  const list = entry.parentElement?.closest(LISTS);
  if (!(list instanceof HTMLOListElement) || /^(disc|circle|square)$/.test(listStyleType)) return undefined;
  const ordinals = ordinalsByList.get(list) ?? countEntries(list);
  ordinalsByList.set(list, ordinals);
  const ordinal = ordinals.get(entry);
  if (ordinal === undefined) return undefined;
  const written = ordinal < 1 ? String(ordinal) : inStyle(ordinal, listStyleType);
  return `${listStyleType.startsWith('upper-') ? written.toUpperCase() : written}.`;
}

function countEntries(list: HTMLOListElement): Map<Element, number> {
  const shown = shownEntriesIn(list);
  const marked = shown.filter((entry) => getComputedStyle(entry).display.includes('list-item'));
  // A list whose entries are all laid out otherwise draws its numbers itself.
  const entries = marked.length > 0 ? marked : shown;
  const ordinals = new Map<Element, number>();
  let next = list.reversed && !list.hasAttribute('start') ? entries.length : list.start;
  for (const entry of entries) {
    const given = Number.parseInt(entry.getAttribute('value') ?? '', 10);
    const ordinal = Number.isNaN(given) ? next : given;
    ordinals.set(entry, ordinal);
    next = ordinal + (list.reversed ? -1 : 1);
  }
  return ordinals;
}

function shownEntriesIn(parent: Element): Element[] {
  return [...parent.children].flatMap((child) => {
    if (child.matches(LISTS) || getComputedStyle(child).display === 'none') return [];
    return child.localName === 'li' ? child : shownEntriesIn(child);
  });
}

function inStyle(ordinal: number, listStyleType: string): string {
  if (/-(alpha|latin)$/.test(listStyleType)) return inLetters(ordinal);
  return listStyleType.endsWith('-roman') && ordinal <= LARGEST_ROMAN ? inRoman(ordinal) : String(ordinal);
}

function inLetters(ordinal: number): string {
  return ordinal > 0 ? inLetters(Math.floor((ordinal - 1) / 26)) + String.fromCharCode(97 + ((ordinal - 1) % 26)) : '';
}

function inRoman(ordinal: number): string {
  const largest = ROMAN.find(([, value]) => value <= ordinal);
  return largest ? largest[0] + inRoman(ordinal - largest[1]) : '';
}
