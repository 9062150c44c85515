/** A control that stands in each of several rows is known by its row, since a list may reuse it for another record. */

import { clip, collapse } from '../../common/text.ts';
import { shownValue } from './passwords.ts';
import { selectedLabels } from './states.ts';
import { childrenOf, closest, isElement, isText, labelsOf, parentOf, queryAll } from './tree.ts';
import { holdsNoContent } from './visibility.ts';

const ROWS = 'tr,li,[role=row],[role=listitem]';
const OUTER_ROWS = `${ROWS},tbody,article,section,fieldset,details,[role=group],:has(>h2,>h3,>h4)`;
const CONTROLS = 'a,button,select,summary,[role],[onclick],[tabindex]';
const MAX_LEVELS = 10;
const MAX_SIBLINGS = 4;
const MAX_CHARS = 300;
const MAX_READ_CHARS = 2000;
/** Each number. The groups hold those that name a record: #12, INV-7, a date, or a long run of digits that is no amount. */
const NUMBERS = /((?:#|[A-Z]-?)\d+|\d+[-/.]\d+[-/.]\d+)|[$£¥₠-⃀] ?[\d.,]+|\d+(?:[.,]\d*)+|\d+ ?[$£¥₠-⃀]|(\d{4,})|\d+/g;
const LETTER_A = 65;
const MAX_EDITS = 20;
const SEPARATOR = ' | ';

interface Row {
  /** Several where a flat list puts a record's words beside its control. */
  nodes: Node[];
  element: Element;
  neighbour: Element | undefined;
  /** What names the record from outside the row: an outer row, its column, or the row above. */
  headings: string[];
}

/** What `remembered` functions have given since the page may last have changed. */
const memories: Map<unknown, unknown>[] = [];
/** What each row read before an agent edited it, and what it read after the last edit. */
const edits = new WeakMap<Element, { before: string[]; after: string }>();
let acted: { control: Element; row: Element; text: string; neighbour: string | undefined } | undefined;

/** Call before each use of the rest, as the page may have changed. */
export function forgetRows(): void {
  for (const memory of memories) memory.clear();
}

/** An outline asks for the rows of all its controls, which share most of their ancestors. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const memory = new Map<Key, Value>();
  memories.push(memory);
  return (key) => {
    if (!memory.has(key)) memory.set(key, compute(key));
    return memory.get(key) as Value;
  };
}

/** With `isOneOfMany`, all links are compared once, which spares most of them the search for a row. */
export function rowTextOf(control: Element, isOneOfMany = false): string | undefined {
  if (isOneOfMany && control.localName === 'a' && !repeatedLinks(document).has(markOf(control))) return undefined;
  const row = rowOf(control);
  return row && textOf(row);
}

const repeatedLinks = remembered((root: Document) => {
  const seen = new Set<string>();
  return new Set(
    queryAll('a', root)
      .map(markOf)
      .filter((mark) => seen.size === seen.add(mark).size),
  );
});

/** Whether the control's row still holds the record that it held when it read as `seen`. */
export function isInSameRow(control: Element, seen: string): boolean {
  const row = rowOf(control);
  // With the other rows gone, the last one can only be known by its words.
  if (!row) return closest(control, (each) => isSameRecord(seen, textOfRow([each]), undefined)) !== undefined;
  const edit = edits.get(row.element);
  const known = edit?.before.includes(seen) ? [seen, edit.after] : [seen];
  return known.some((text) => isSameRecord(text, textOf(row), textOfNeighbour(row)));
}

const identifiersIn = (text: string) => [...text.matchAll(NUMBERS)].flatMap((match) => match[1] ?? match[2] ?? []);
export const essenceOf = (text: string) => `${text.replace(/\P{L}+/gu, '')} ${identifiersIn(text)}`;

/** Counts, prices and ages may change. The words may not, nor anything up to the first part that the next row lacks. */
function isSameRecord(seen: string, now: string, neighbour: string | undefined): boolean {
  const [before = [], after = [], other] = [seen, now, neighbour].map((text) => text?.split(SEPARATOR));
  const telling = other ? after.findIndex((part, index) => part !== other[index]) : -1;
  const start = (parts: string[]) => String(telling < 0 ? parts : parts.slice(0, telling + 1));

  return essenceOf(seen) === essenceOf(now) && start(before) === start(after);
}

/** Call before input to a control. */
export function beginRowEdit(control: Element): void {
  endRowEdit();
  const row = rowOf(control);
  acted = row && { control, row: row.element, text: textOf(row), neighbour: textOfNeighbour(row) };
}

/** A row that has changed by its own control, and alone, is still its record: a status was switched, or a name typed. */
export function endRowEdit(): void {
  forgetRows();
  const last = acted;
  acted = undefined;
  const row = last?.control.isConnected ? rowOf(last.control) : undefined;
  if (!last || row?.element !== last.row || textOfNeighbour(row) !== last.neighbour) return;
  const after = textOf(row);
  const [was = [], is = [], other = []] = [last.text, after, last.neighbour].map((text) => text?.split(SEPARATOR));
  const name = was.find((part) => /\p{L}/u.test(part) && !other.includes(part));
  if (!holdsWords(last.control) && !(name && is.includes(name) && was[0] === is[0])) return;
  const earlier = edits.get(row.element);
  const before = earlier?.after === last.text ? earlier.before : [];
  edits.set(row.element, { before: [...before.slice(-MAX_EDITS), last.text], after });
}

function rowOf(control: Element): Row | undefined {
  const mark = markOf(control);
  const marksIn = marksOfTag(control.localName);
  const holdsTwin = (other: Element) => marksIn(other).has(mark);
  // A link or a labelled field names itself, unless the next row has the same.
  const isNameless = control.localName !== 'a' && labelsOf(control).length === 0;
  const headings: string[] = [];
  let row: Row | undefined;
  let each: Element | undefined = control;
  for (let level = 0; each && each !== document.body && level < MAX_LEVELS; level++, each = parentOf(each)) {
    const element = each;
    if (row && !isOuterRow(element)) continue;
    const neighbour = peersOf(element).find(holdsTwin);
    if (!neighbour && !(isNameless && element.matches(ROWS))) continue;
    if (row) {
      if (neighbour) headings.unshift(...headingIn(element));
      continue;
    }
    if (element instanceof HTMLTableCellElement)
      headings.push(...headingIn(element.closest('table')?.rows[0]?.cells[element.cellIndex]));
    const before = () => (neighbour ? nodesBefore(element, holdsTwin) : []);
    if (element !== control && wordsIn(element).length > 0) {
      if (neighbour && String(wordsIn(neighbour)) === String(wordsIn(element)))
        headings.push(...before().flatMap(wordsIn));
      row = { nodes: [element], element, neighbour: neighbour ?? siblingsOf(element)[0], headings };
    } else if (before().some((node) => wordsIn(node).length > 0))
      row = { nodes: before(), element, neighbour: undefined, headings };
  }
  return row ?? (headings.length > 0 ? { nodes: [], element: control, neighbour: undefined, headings } : undefined);
}

/** Without a count in brackets. */
function headingIn(element: Element | undefined): string[] {
  return element
    ? wordsIn(element)
        .slice(0, 1)
        .map((text) => text.replace(/ ?\(\d+\)/, ''))
    : [];
}

function siblingsOf(element: Element): Element[] {
  const siblings: Element[] = [];
  let [next, previous] = [element.nextElementSibling, element.previousElementSibling];
  for (let step = 0; step < MAX_SIBLINGS; step++) {
    siblings.push(...[next, previous].filter((each) => each !== null));
    [next, previous] = [next?.nextElementSibling ?? null, previous?.previousElementSibling ?? null];
  }
  return siblings;
}

const peersOf = remembered((element: Element) =>
  siblingsOf(element).filter(({ localName }) => localName === element.localName),
);
const isOuterRow = remembered((element: Element) => element.matches(OUTER_ROWS));

function nodesBefore(element: Element, holdsTwin: (other: Element) => boolean): Node[] {
  const nodes: Node[] = [];
  for (let node = element.previousSibling; node && nodes.length < MAX_SIBLINGS * 2; node = node.previousSibling) {
    if (isElement(node) && holdsTwin(node)) break;
    nodes.unshift(node);
  }
  return nodes;
}

const isTextField = (element: Element): element is HTMLInputElement =>
  element.localName === 'textarea' ||
  (element.localName === 'input' && /^(text|email|tel|url|number)$/.test((element as HTMLInputElement).type));

/** Much cheaper than its role and name, and the same for controls that share those. */
export const markOf = remembered((control: Element): string => {
  const named = ['aria-label', 'title', 'type', 'placeholder'].map((name) => control.getAttribute(name));
  const text = (labelsOf(control)[0] ?? control).textContent;
  return `${control.localName} ${named} ${text.length < MAX_CHARS && text.trim()}`;
});

const marksOfTag = remembered((tag: string) => {
  const memory = new Map<Element, Set<string>>();
  const isControl = (each: Element) => !each.firstElementChild || each.matches(CONTROLS);
  return (element: Element) => {
    const itself = element.localName === tag ? [element] : [];
    const marks =
      memory.get(element) ?? new Set([...itself, ...queryAll(CSS.escape(tag), element).filter(isControl)].map(markOf));
    memory.set(element, marks);
    return marks;
  };
});

const holdsWords = (element: Element) => isTextField(element) || element instanceof HTMLSelectElement;
const textOf = ({ nodes, headings }: Row) => textOfRow(nodes, headings);
const textOfNeighbour = ({ neighbour, headings }: Row) => neighbour && textOfRow([neighbour], headings);

/** What there is no room for stands as a checksum of its letters and identifiers. */
function textOfRow(nodes: Node[], headings: string[] = []): string {
  const text = [...headings, ...nodes.flatMap(wordsIn)].join(SEPARATOR);
  if (text.length <= MAX_CHARS) return text;
  const rest = text.slice(MAX_CHARS);
  const telling =
    rest +
    identifiersIn(rest)
      .join('')
      .replace(/\d/g, (digit) => String.fromCharCode(LETTER_A + Number(digit)));
  let sum = 0;
  for (let index = 0; index < telling.length; index++) {
    const code = telling.charCodeAt(index);
    if (code >= LETTER_A) sum = (Math.imul(sum, 31) + code) >>> 0;
  }
  return `${clip(text, MAX_CHARS)} #${sum}`;
}

const tellsState = (element: Element) =>
  element.localName === 'button' || /^(button|tooltip)$/.test(element.getAttribute('role') ?? '');

/** Without the words of buttons, which tell a state and no record. */
const wordsIn = remembered((root: Node): string[] => {
  const found: string[] = [];
  let size = 0;
  const add = (own: string | null | undefined) => {
    const text = own ? collapse(own.slice(0, MAX_READ_CHARS)) : '';
    if (text) found.push(text);
    size += text.length;
  };
  const visit = (node: Node): void => {
    if (size > MAX_READ_CHARS) return;
    if (isText(node)) add(node.data);
    else if (!isElement(node) || holdsNoContent(node) || tellsState(node)) return;
    else if (node instanceof HTMLSelectElement) add(selectedLabels(node));
    else if (isTextField(node)) add(shownValue(node));
    else {
      add((node as Element).getAttribute('alt'));
      childrenOf(node).forEach(visit);
    }
  };
  visit(root);
  return found;
});
