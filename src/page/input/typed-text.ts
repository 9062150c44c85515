/** Follows where typed text goes, and checks that all of it is there. */
import {
  contentOf,
  isReformatted,
  keepsPunctuation,
  SIGNED_OR_DECIMAL,
  standsInOrder,
} from '../../common/reformatting.ts';
import { clip } from '../../common/text.ts';
import type { PageApi, TypingResult } from '../../protocol/page/api.ts';
import { isPassword } from '../dom/passwords.ts';
import { labelWithRef, liveElement } from '../dom/refs.ts';
import { textOf } from '../dom/text.ts';
import { focusedElement } from '../dom/tree.ts';
import { onWindow } from '../natives.ts';
import { isAgentActing } from '../observe/driver-presence.ts';
import { isNativeField, kindOf, rowOfBoxes, surroundingsOf } from './field-kinds.ts';
import { currentValue } from './fields.ts';

const MAX_FIELDS = 100;
const MAX_NAMED = 2;
const MAX_AROUND_CHARS = 100_000;

/** A field as it was before its first key. */
interface Entry {
  field: Element;
  before: string;
  /** Without the selection, which the first key replaces. */
  rest: string;
  room: number | undefined;
  around: Element[];
}

let entries: Entry[] = [];

export function forgetTyping(): void {
  entries = [];
}

export function followTyping(): void {
  onWindow<KeyboardEvent>(['keydown'], ({ key }) => {
    const field = isAgentActing() && !/^(Tab|Enter|Shift|Control|Alt|Meta)$/.test(key) && focusedElement();
    if (field) noteTextFor(field);
  });
}

export function noteTextFor(field: Element): void {
  if (entries.length >= MAX_FIELDS || entries.some((entry) => entry.field === field)) return;
  const before = valueNow({ field });
  entries.push({
    field,
    before,
    rest: withoutSelection(field, before),
    room: roomIn(field),
    around: surroundingsOf(field),
  });
}

function withoutSelection(field: Element, value: string): string {
  if (kindOf(field) === 'text' && isNativeField(field) && field.selectionStart !== null)
    return value.slice(0, field.selectionStart) + value.slice(field.selectionEnd ?? 0);
  return getSelection()?.type === 'Range' ? '' : value;
}

export function roomIn(field: Element): number | undefined {
  if (kindOf(field) !== 'text' || !isNativeField(field)) return undefined;
  if (field.maxLength > 0) return Math.max(field.maxLength - withoutSelection(field, field.value).length, 0);
  return rowOfBoxes(field).length > 0 ? 1 : undefined;
}

export const checkTyping: PageApi['checkTyping'] = (text, meant, isFinal) => {
  const result = findText(text, meant);
  if (isFinal || result.is === 'there' || result.is === 'elsewhere') forgetTyping();
  return result;
};

const valueNow = ({ field }: Pick<Entry, 'field'>) => (kindOf(field) ? currentValue(field) : '');

function findText(text: string, meant: number): TypingResult {
  const last = entries.at(-1);
  // What the page has taken away can't be read, and shows that it has reacted.
  if (!last || entries.some(({ field }) => !field.isConnected)) return { is: 'there' };
  // A row of boxes hands the focus on as each fills up. Any other move of the focus cuts the text in two.
  const isRow = entries.slice(0, -1).every(({ room }) => room !== undefined);
  const holders = isRow && entries[0]?.field === liveElement(meant) ? entries : [last];
  const [first = last] = holders;
  const joined = (read: (entry: Entry) => string) => holders.map(read).join('');
  const after = joined(valueNow);
  const field = labelWithRef(first.field);
  if (holds(last, { text, rest: joined(({ rest }) => rest), after })) {
    return first.field === liveElement(meant) ? { is: 'there' } : { is: 'elsewhere', field };
  }
  const inAll = (read: (entry: Entry) => string) => entries.map(read).join('');
  if (entries.length > 1 && holds(last, { text, rest: inAll(({ rest }) => rest), after: inAll(valueNow) }))
    return {
      is: 'elsewhere',
      field: entries
        .slice(0, MAX_NAMED)
        .map((entry) => labelWithRef(entry.field))
        .join(', and the rest to '),
    };
  if (entries.length === 1 && after === last.before && first.field === liveElement(meant)) return { is: 'unchanged' };
  const name = first.field === liveElement(meant) ? field : `the page moved the focus, and ${field}`;
  const isSecret = entries.some((entry) => isPassword(entry.field)) || isPassword(liveElement(meant) ?? last.field);
  return { is: 'missing', field: name, holds: isSecret ? undefined : clip(after, 300) };
}

function holds(
  { field, room, around }: Entry,
  { text, rest, after }: Record<'text' | 'rest' | 'after', string>,
): boolean {
  const kind = kindOf(field);
  if (kind === 'select') return after !== rest || contentOf(after).startsWith(contentOf(text));
  // The parts of a date stand in another order in its value, and 2p becomes 14.
  const digits = (each: string) => [...each.replace(/[^1-9]/g, '')].sort().join('');
  if (kind === 'picker') return after !== '' && (/[ap]/i.test(text) || standsInOrder(digits(text), digits(after)));
  if (kind !== 'text') {
    // Editors turn digits and signs into lists and styles, and draw a space as they like.
    const letters = (each: string) => each.toLowerCase().replace(/\P{L}/gu, '');
    return (
      kind !== undefined && (text.trim() === '' || (after !== rest && standsInOrder(letters(text), letters(after))))
    );
  }
  const [typed, kept, now] = [contentOf(text), contentOf(rest), contentOf(after)];
  if (after !== rest && isReformatted(rest + text, after)) return true;
  if (kept === '' && SIGNED_OR_DECIMAL.test(text)) return false;
  const hasGrown = now.length >= kept.length + typed.length && standsInOrder(typed, now);
  const wasOverfull =
    room !== undefined && entries.length === 1 && text.length > room && isNativeField(field) && field.maxLength > 0;
  if (after !== rest && keepsPunctuation(text, after) && (hasGrown || (now.includes(typed) && !wasOverfull)))
    return true;
  // A field for tags takes each finished word out, and shows it beside itself.
  const taken = typed.endsWith(now)
    ? text
        .split(/[\s,;]+/)
        .map(contentOf)
        .filter((word) => word !== now)
    : [];
  const shown = contentOf(around.map((each) => textOf(each, MAX_AROUND_CHARS)).join());
  return /[\s,;]/.test(text) && taken.length > 0 && taken.every((word) => shown.includes(word));
}
