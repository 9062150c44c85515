/** Tells which new element a page has drawn in place of an old one. Where that is in any doubt, none has been. */
import { collapse } from '../../common/text.ts';
import { changeVersion, structureVersion } from '../outline/changes.ts';
import { guessName } from './name-guesses.ts';
import { labelFor, roleAndNameOf } from './names.ts';
import { essenceOf, forgetRows, markOf, remembered, rowTextOf } from './rows.ts';
import { closest, parentOf, queryAll } from './tree.ts';
import { isVisible } from './visibility.ts';

const HEADINGS = 'h1,h2,h3,h4,legend,caption,[role=heading]';
const PLACES = 'nav,aside,dialog,[role$=dialog],[role=navigation],[role=menu],[role=listbox]';
const TELLS_NO_RECORD =
  'button,a,label,select,textarea,script,style,output,[role=button],[role=status],[role=alert],[aria-live]';
const RECORD_IDS = ['data-id', 'data-key'];
/** Among more controls than this, the words of their container name no one record. */
const MAX_CONTROLS_OF_A_RECORD = 8;
const MAX_LEVELS = 4;

/** How an element stood when it was last read. */
interface Likeness {
  tag: string;
  /** Cheap to compute, and the same for any element that could succeed it. */
  mark: string;
  /** Its role, name and place. */
  key: string;
  row: string;
  version: number;
}

const known = new Map<number, Likeness>();
let followed = 0;

export function noteLikeness(ref: number, element: Element, label: string, row: () => string): void {
  const version = changeVersion();
  if (element.isConnected && known.get(ref)?.version !== version)
    known.set(ref, likenessOf(element, label, row(), version));
}

function likenessOf(element: Element, label: string, row: string, version = 0): Likeness {
  return {
    tag: element.localName,
    mark: markOf(element),
    key: `${label}\n${placeOf(element, label, row)}`,
    row,
    version,
  };
}

/** An element that has stayed away for a whole outline was not drawn anew: a menu that opens again may be another row's. */
export function forgetDeparted(isLive: (ref: number) => boolean): void {
  for (const ref of known.keys()) if (!isLive(ref)) known.delete(ref);
}

/** For each ref whose element has left, the one without a ref that has taken its place. */
export function successors(
  isLive: (ref: number) => boolean,
  hasRef: (element: Element) => boolean,
): [number, Element][] {
  if (followed === structureVersion()) return [];
  followed = structureVersion();
  forgetRows();
  const departed = [...known].filter(([ref]) => !isLive(ref));
  const marks = new Set(departed.map(([, { mark }]) => mark));
  const newcomers = [...new Set(departed.map(([, { tag }]) => tag))]
    .flatMap((tag) => queryAll(CSS.escape(tag)))
    .filter((each) => !hasRef(each) && marks.has(markOf(each)) && (each.localName === 'input' || isVisible(each)))
    .map((each): [Element, Likeness] => [
      each,
      likenessOf(each, labelFor(roleAndNameOf(each)), rowTextOf(each, true) ?? ''),
    ]);
  if (newcomers.length === 0) return [];

  const pairs = new Map<number, Element>();
  // A row's counts and amounts may have changed, where no other row could be taken for it.
  for (const read of [(row: string) => row, essenceOf]) {
    const keyOf = ({ key, mark, row }: Likeness) => `${mark}\n${key}\n${read(row)}`;
    const [before, after] = [singles([...known], keyOf), singles(newcomers, keyOf)];
    for (const [key, ref] of before) {
      const element = after.get(key);
      if (ref !== undefined && element && !isLive(ref)) pairs.set(ref, element);
    }
  }
  return [...pairs];
}

/** A key that several have gives undefined. */
function singles<Value>(
  all: [Value, Likeness][],
  keyOf: (likeness: Likeness) => string,
): Map<string, Value | undefined> {
  const byKey = new Map<string, Value | undefined>();
  for (const [value, likeness] of all) {
    const key = keyOf(likeness);
    byKey.set(key, byKey.has(key) ? undefined : value);
  }
  return byKey;
}

function placeOf(element: Element, label: string, row: string): string {
  const address = element.localName === 'a' && element.getAttribute('href');
  // Such a link does the same wherever it stands.
  if (address && !/^(#!?|javascript:.*)$/.test(address)) return `${address} ${areaOf(element).name}`;
  const { name, record, popup } = areaOf(element);
  const heading = headingBefore(element);
  const nameless = label.includes('"') ? '' : `${guessName(element)} ${element.getAttribute('class')?.split(' ', 1)}`;
  const subject = row ? '' : essenceOf(firstWordsAround(element));
  return [name, record, popup, heading, nameless, subject].join('\n');
}

/** What the elements around it say of its place. */
const areaOf = remembered((element: Element): { name: string; record: string; popup: string } => {
  const parent = parentOf(element);
  const outer = parent ? areaOf(parent) : { name: '', record: '', popup: '' };
  if (!element.hasAttributes() && !/^(nav|aside|dialog)$/.test(element.localName)) return outer;
  return {
    name: element.matches(PLACES) ? `${element.localName} ${element.getAttribute('aria-label')}` : outer.name,
    record: RECORD_IDS.map((name) => element.getAttribute(name)).find(Boolean) ?? outer.record,
    popup: spotOfPopup(element) ?? outer.popup,
  };
});

/** The menus of two rows differ only in where they are. */
function spotOfPopup(element: Element): string | undefined {
  if (!(element instanceof HTMLElement) || !element.firstElementChild || element.matches('dialog,[role$=dialog]'))
    return undefined;
  if (!/absolute|fixed/.test(getComputedStyle(element).position) || element.offsetWidth > innerWidth / 3)
    return undefined;
  return `${element.offsetLeft} ${element.offsetTop} ${element.style.transform}`;
}

const firstHeadingIn = remembered((element: Element) => element.querySelector(HEADINGS));

/** Without a count in brackets. */
function headingBefore(element: Element): string {
  const precedes = (heading: Element | null) =>
    heading && heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const holder = closest(parentOf(element), (each) => precedes(firstHeadingIn(each)) || each.matches(PLACES));
  const heading = holder && firstHeadingIn(holder);
  return heading ? collapse(heading.textContent.slice(0, 200)).replace(/ ?\(\d+\)/, '') : '';
}

/** A view of one record has no rows, and begins with the record's name. */
function firstWordsAround(element: Element): string {
  if (element.matches('input,select,textarea')) return '';
  let holder = parentOf(element);
  for (let level = 0; holder && level < MAX_LEVELS; level++, holder = parentOf(holder)) {
    const words = firstWordsIn(holder);
    if (words !== undefined)
      return words && words.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? words.data : '';
  }
  return '';
}

/** Null where it holds too many controls. */
const firstWordsIn = remembered((holder: Element): Text | null | undefined => {
  if (holder.querySelectorAll('a,button').length > MAX_CONTROLS_OF_A_RECORD) return null;
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode() as Text | null; node; node = walker.nextNode() as Text | null)
    if (/\p{L}/u.test(node.data) && !node.parentElement?.closest(TELLS_NO_RECORD)) return node;
  return undefined;
});
