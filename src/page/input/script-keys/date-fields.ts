/** Typing into date and time fields. Their parts are out of a script's reach, so they are kept here until all are known. */

import { focusedElement } from '../../dom/tree.ts';
import { listen } from '../../natives.ts';
import { demandEngineDefaults, isDateField } from './engine-defaults.ts';
import { fireValueChange, isShifted, isShortcut, keyEvent, type Stroke, typesCharacter } from './stroke.ts';

type Part = 'year' | 'month' | 'week' | 'day' | 'hour' | 'minute' | 'second';

interface Entry {
  field: HTMLInputElement;
  /** The field's value when the parts were last in step with it. */
  value: string;
  /** As the field shows them. */
  order: Part[];
  parts: { [Name in Part]?: number | undefined };
  place: number;
  digits: string;
}

const FORMATS: Record<string, string | undefined> = {
  date: 'year-month-day',
  month: 'year-month',
  week: 'year-Wweek',
  time: 'hour:minute',
  'datetime-local': 'year-month-dayThour:minute',
};
const PART = /year|month|week|day|hour|minute|second/g;
const MAXIMA = { year: 9999, month: 12, week: 53, day: 31, hour: 23, minute: 59, second: 59 };

const MAX_TAB_STOPS = 10;

let current: Entry | undefined;

export function editDate(stroke: Stroke, field: HTMLElement): boolean {
  const { key } = stroke;
  if (!isDateField(field) || isShortcut(stroke) || !/^(Tab|Arrow|Backspace|Delete)/.test(key)) return false;
  const entry = entryFor(field);
  if (/Tab|Left|Right/.test(key)) {
    const step = key === 'ArrowLeft' || (key === 'Tab' && isShifted(stroke)) ? -1 : 1;
    if ((field.readOnly || !moveOn(entry, step)) && key === 'Tab') tabOut(stroke, field);
  } else if (!field.readOnly) {
    entry.digits = '';
    setPart(stroke, entry, key.startsWith('Arrow') ? stepped(entry, key === 'ArrowUp' ? 1 : -1) : undefined);
  }
  return true;
}

export function typeDate(stroke: Stroke, field: HTMLElement): boolean {
  if (!isDateField(field) || !typesCharacter(stroke)) return false;
  if (field.readOnly) return true;
  const entry = entryFor(field);
  const { key } = stroke;
  const { hour } = entry.parts;
  // Which clock the field shows can't be known, so it takes both 14:30 and 2:30p.
  if (/[ap]/i.test(key) && hour !== undefined) setPart(stroke, entry, (hour % 12) + (/p/i.test(key) ? 12 : 0), 'hour');
  else if (/\d/.test(key)) typeDigit(stroke, entry);
  else if (entry.digits && /[-/.:, ]/.test(key)) moveOn(entry, 1);
  return true;
}

/** A full part is left only at the next digit, so that a Tab or a slash between parts skips none. */
function typeDigit(stroke: Stroke, entry: Entry): void {
  const limit = rangeOf(entry).most;
  if (Number(entry.digits) * 10 > limit || entry.digits.length >= String(limit).length) moveOn(entry, 1);
  const { least, most } = rangeOf(entry);
  entry.digits += stroke.key;
  setPart(stroke, entry, Math.max(least, Math.min(Number(entry.digits), most)));
}

function formatOf({ type, step, value }: HTMLInputElement): string {
  const hasSeconds = type.includes('time') && (Number(step) % 60 > 0 || /:.*:/.test(value));
  return FORMATS[type] + (hasSeconds ? ':second' : '');
}

function entryFor(field: HTMLInputElement): Entry {
  const { value } = field;
  if (current?.field === field && current.value === value) return current;
  const names = formatOf(field).match(PART) as Part[];
  const shown = new Intl.DateTimeFormat(undefined, Object.fromEntries(names.map((name) => [name, 'numeric'])))
    .formatToParts()
    .flatMap(({ type }) => (type in MAXIMA ? (type as Part) : []));
  const order: Part[] = field.type === 'week' ? ['week', 'year'] : shown;
  const numbers = value.match(/\d+/g)?.map(Number);
  const parts: Entry['parts'] = Object.fromEntries(names.map((name, index) => [name, numbers?.[index]]));
  const place = current?.field === field ? current.place : 0;
  listen(field, 'blur', forgetEntry, { once: true });
  current = { field, value, order, parts, place, digits: '' };
  return current;
}

function forgetEntry(): void {
  current = undefined;
}

function rangeOf({ order, place }: Entry): { part: Part; least: number; most: number } {
  const part = order[place] as Part;
  return { part, least: Number(/^(year|month|week|day)$/.test(part)), most: MAXIMA[part] };
}

function stepped(entry: Entry, step: 1 | -1): number {
  const { part, least, most } = rangeOf(entry);
  const before = entry.parts[part];
  if (before === undefined && part === 'year') return new Date().getFullYear();
  if (before === undefined || before + step > most || before + step < least) return step > 0 ? least : most;
  return before + step;
}

function moveOn(entry: Entry, step: 1 | -1): boolean {
  const hasNext = entry.place + step in entry.order;
  if (hasNext) entry.place += step;
  entry.digits = '';
  return hasNext;
}

function setPart(stroke: Stroke, entry: Entry, number: number | undefined, part = rangeOf(entry).part): void {
  const { field, order, parts, value: before } = entry;
  parts[part] = number;
  const written = (name: string) => String(parts[name as Part]).padStart(name === 'year' ? 4 : 2, '0');
  const isWhole = order.every((name) => parts[name] !== undefined);
  // React puts its own setter on the element, and ignores a change that goes through it.
  Reflect.set(HTMLInputElement.prototype, 'value', isWhole ? formatOf(field).replace(PART, written) : '', field);
  entry.value = field.value;
  if (entry.value !== before) fireValueChange(stroke, field);
}

/** The engine's own focus stops at each part. It takes a Tab from an element in no page too, which the page never hears. */
function tabOut(stroke: Stroke, field: Element): void {
  demandEngineDefaults();
  for (let stops = MAX_TAB_STOPS; stops > 0 && focusedElement() === field; stops--)
    document.createElement('i').dispatchEvent(keyEvent('keydown', stroke, true));
}
