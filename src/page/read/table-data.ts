/** A table as rows of text, with every span filled in. */

import { collapse } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { noticeOfMissing } from '../dom/missing-content.ts';
import { guessName } from '../dom/name-guesses.ts';
import { authorName, withoutGlyphs } from '../dom/names.ts';
import { shownValue } from '../dom/passwords.ts';
import { asGap } from '../dom/reading.ts';
import { elementOf, refAndLabel } from '../dom/refs.ts';
import { checkedState, selectedLabels } from '../dom/states.ts';
import { type Row, rowsOf, TABLES } from '../dom/tables.ts';
import { seenTextOf } from '../dom/text.ts';
import { closest, parentOf, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { MAX_TEXT_CHARS } from './page-text.ts';

const MAX_LISTED = 50;

export const tables: PageApi['tables'] = (ref) => {
  const scope = typeof ref === 'number' ? elementOf(ref) : undefined;
  const inside = scope?.matches(TABLES) ? [scope] : queryAll(TABLES, scope).filter(isVisible);
  const around = closest(scope, (each) => each.matches(TABLES));
  // A grid may be made of a table for its header and another for its body.
  const whole = inside.filter(
    (table) => table === scope || !table.parentElement?.closest('[role=grid],[role=treegrid]'),
  );
  const bodies = whole.filter(
    (each, index) => !isOnlyHeader(each) || !whole[index + 1] || whole[index + 1]?.querySelector('th'),
  );
  return (whole.length === 0 && around ? [around] : bodies).slice(0, MAX_LISTED).map((table) => refAndLabel(table));
};

export const table: PageApi['table'] = (ref) => {
  const element = elementOf(ref);
  const texts = new Map<Element, string>();
  const textIn = (cell: Element) => texts.get(cell) ?? texts.set(cell, valueOfCell(cell)).get(cell) ?? '';
  const all = rowsOf(element).filter(({ slots }) => slots.length > 0);
  const firstBody = all.findIndex((row, index) => !isHeader(row, index === 0 || isTitle(all[index - 1])));
  const head = all.slice(0, firstBody < 0 ? all.length : firstBody);
  const named = head.filter((row) => !isTitle(row) || head.length === 1);
  const width = all.reduce((most, { slots }) => Math.max(most, slots.length), 0);
  const inColumns = <Value>(read: (column: number) => Value) =>
    Array.from({ length: width }, (_, column) => read(column));
  const textAt = ({ slots }: Row, column: number) => (slots[column] ? textIn(slots[column].cell) : '');
  const headerOf = (column: number) =>
    [...new Set(named.map((row) => collapse(textAt(row, column))))].filter(Boolean).join(' / ');

  let size = 0;
  const body = all.slice(head.length).map((row) => inColumns((column) => textAt(row, column)));
  const rows = body.filter((row) => {
    size += row.join().length;
    return size <= MAX_TEXT_CHARS;
  });
  if (rows.length < body.length)
    asGap(`(Only the first ${rows.length} of ${body.length} rows were read, as the table is too large.)`);
  else noticeAround(element);
  return {
    headers: named.length > 0 ? inColumns(headerOf) : headersApart(element, width),
    rows,
  };
};

/** A table that scrolls under a fixed header has that header in a table of its own, just before it. */
function headersApart(body: Element, width: number): string[] {
  const all = queryAll('table');
  const head = all[all.indexOf(body) - 1];
  const [row] = head && isOnlyHeader(head) ? rowsOf(head) : [];
  const names = row?.slots.map((slot) => (slot ? collapse(valueOfCell(slot.cell)) : '')) ?? [];
  // The header may have one more cell, over the scroll bar.
  return names.length >= width && !names.slice(width).some(Boolean) ? names.slice(0, width) : [];
}

function isOnlyHeader(table: Element): boolean {
  return table.localName === 'table' && table.querySelector('th') !== null && !table.querySelector('td');
}

/** `mayBeFirst`: no row of names has come yet, so a corner cell may be plain. */
function isHeader({ elements: [row], slots }: Row, mayBeFirst: boolean): boolean {
  const isName = (cell: Element) => cell.matches('th:not([scope^=row]),[role=columnheader]');
  const cells = slots.flatMap((slot) => slot?.cell ?? []);
  if (row?.parentElement?.localName === 'thead' || cells.some((cell) => cell.matches('[role=columnheader]')))
    return true;
  // Further down, one cell across the table heads a group of rows.
  if (new Set(cells).size === 1 && slots.length > 1 && !mayBeFirst) return false;
  return cells.some(isName) && cells.every((cell, index) => isName(cell) || (index === 0 && !cell.textContent.trim()));
}

function isTitle(row: Row | undefined): boolean {
  return row !== undefined && row.slots.length > 1 && row.slots.every((slot) => slot?.cell === row.slots[0]?.cell);
}

/** A cell may hold a field or a picture in place of text. */
function valueOfCell(cell: Element): string {
  const text = seenTextOf(cell, MAX_TEXT_CHARS);
  const fields = cell.firstElementChild
    ? queryAll('input:not([type=hidden],[type=button],[type=submit]),select,textarea', cell)
    : [];
  const valueIn = (field: Element) =>
    field instanceof HTMLSelectElement
      ? selectedLabels(field)
      : (checkedState(field) ?? shownValue(field as HTMLInputElement));
  const picture = text ? null : cell.querySelector('[alt],[aria-label],[title],svg');
  const values = cell.matches('th,[role=columnheader]') ? [] : fields.filter(isVisible).map(valueIn);
  const shown = [withoutGlyphs(text), ...values].filter(Boolean).join(' ') || (picture ? authorName(picture) : '');
  const guess = !shown && fields.length === 0 && cell.firstElementChild && guessName(cell.firstElementChild);
  return guess ? `(icon: ${guess})` : shown;
}

/** The scroller of a virtual table lies around it or inside it. */
function noticeAround(table: Element): string | undefined {
  const around = [parentOf(table), parentOf(parentOf(table) ?? table)];
  const inside =
    table.localName === 'table' ? [...table.children] : [...table.querySelectorAll('*')].slice(0, MAX_LISTED);
  for (const each of [table, ...around, ...inside]) {
    const notice = each && each.localName !== 'canvas' && noticeOfMissing(each, getComputedStyle(each));
    if (notice) return notice;
  }
  return undefined;
}
