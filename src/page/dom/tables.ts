/** Which column each cell of a table or an ARIA grid stands in, once spans are counted. */
import { childrenOf, isElement } from './tree.ts';
import { hidesSubtree } from './visibility.ts';

export const TABLES = 'table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]';
const ROWS = 'tr,[role=row]';
export const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const SPANS = '[rowspan],[colspan],[aria-rowspan],[aria-colspan],[aria-colindex]';
const MAX_COLUMNS = 200;

/** `from`: the cell reaches here from another place. */
type Slot = { cell: Element; from?: 'above' | 'left' | undefined } | undefined;

export interface Row {
  /** Several, where a grid keeps its pinned columns apart. */
  elements: Element[];
  slots: Slot[];
}

/** The shown descendants that match, without those inside a match or a table of its own. */
function partsOf(element: Element, css: string, found: Element[] = []): Element[] {
  for (const child of childrenOf(element)) {
    if (!isElement(child) || hidesSubtree(child, getComputedStyle(child))) continue;
    if (child.matches(css)) found.push(child);
    else if (css === ROWS ? !child.matches(CELLS) : !child.matches(TABLES)) partsOf(child, css, found);
  }
  return found;
}

const numberIn = (element: Element, name: string) => Number.parseInt(element.getAttribute(name) ?? '', 10);

export function rowsOf(table: Element): Row[] {
  const rows = inOrder(partsOf(table, ROWS));
  const columns = indexedColumns(table);
  for (const [index, { elements, slots }] of rows.entries()) {
    let column = 0;
    for (const cell of elements.flatMap((row) => partsOf(row, CELLS))) {
      column = columns.get(numberIn(cell, 'aria-colindex')) ?? column;
      while (slots[column]) column++;
      const width = Math.min(numberIn(cell, 'colspan') || numberIn(cell, 'aria-colspan') || 1, MAX_COLUMNS);
      const height =
        cell instanceof HTMLTableCellElement && cell.hasAttribute('rowspan')
          ? cell.rowSpan || rows.length
          : numberIn(cell, 'aria-rowspan') || 1;
      for (let down = 0; down < height; down++) {
        const below = rows[index + down];
        // A span ends with its group of rows.
        if (!below || below.elements[0]?.parentElement !== elements[0]?.parentElement) break;
        for (let across = 0; across < width; across++)
          below.slots[column + across] = { cell, from: across > 0 ? 'left' : down > 0 ? 'above' : undefined };
      }
      column += width;
    }
  }
  return rows.map(({ elements, slots }) => ({
    elements,
    slots: Array.from({ length: slots.length }, (_, index) => slots[index]),
  }));
}

/** A virtual grid reuses its rows, and so has them in any order. */
function inOrder(elements: Element[]): Row[] {
  const indexOf = (row: Element) => numberIn(row, 'aria-rowindex');
  const rankOf = ({ parentElement: group }: Element) =>
    group?.localName === 'thead' ? 0 : group?.localName === 'tfoot' ? 2 : 1;
  if (!elements.every(indexOf))
    return elements.sort((a, b) => rankOf(a) - rankOf(b)).map((row) => ({ elements: [row], slots: [] }));
  const byIndex = new Map<number, Element[]>();
  for (const row of elements) byIndex.set(indexOf(row), [...(byIndex.get(indexOf(row)) ?? []), row]);
  return [...byIndex].sort(([a], [b]) => a - b).map(([, same]) => ({ elements: same, slots: [] }));
}

/** Places for the columns that are in the page, where every cell tells its own. */
function indexedColumns(table: Element): Map<number, number> {
  const cells = table.querySelector('[aria-colindex]') ? [...table.querySelectorAll(CELLS)] : [];
  const indexes = cells.map((cell) => numberIn(cell, 'aria-colindex'));
  const known = [...new Set(indexes.filter(Boolean))].sort((a, b) => a - b);
  const leavesNoneOut =
    indexes.includes(Number.NaN) || table.querySelector('[aria-colspan],[colspan]:not([colspan="1"])');
  const first = indexes.includes(Number.NaN) ? 1 : Number(known[0]);
  return new Map(
    known.map((index, place) => [index, Math.min(leavesNoneOut ? index - first : place, MAX_COLUMNS * 5)]),
  );
}

/** For a walk that meets rows one by one. Undefined for a plain table, whose cells stand as they come. */
export function rowsByElement(table: Element): Map<Element, Row> | undefined {
  if (!table.querySelector(SPANS)) return undefined;
  return new Map(rowsOf(table).flatMap((row) => row.elements.map((element): [Element, Row] => [element, row])));
}
