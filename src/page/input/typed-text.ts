/** Follows where typed text goes, and checks that all of it is there. */

import { clip, collapse } from '../../common/text.ts';
import { type Comparison, compareValues, isKept } from '../../common/values.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { TypingResult } from '../../protocol/page/input.ts';
import type { Likeness } from '../../protocol/page/places.ts';
import { findLike, likenessOf } from '../dom/likeness.ts';
import { isPassword, isPasswordField } from '../dom/passwords.ts';
import { labelWithRef } from '../dom/refs.ts';
import { textOf } from '../dom/text.ts';
import { focusedElement, languageOf } from '../dom/tree.ts';
import { onWindow } from '../natives.ts';
import { isAgentActing } from '../observe/driver-presence.ts';
import { aroundSelection, kindOf, surroundingsOf, type TextField } from './field-kinds.ts';
import { currentValue } from './fields.ts';

const MAX_FIELDS = 100;
const MAX_AROUND_CHARS = 100_000;

/** A field as it was before its first key. */
interface Entry {
  field: Element;
  like: Likeness | undefined;
  before: string;
  /** What stood before and after the selection, which the first key replaces. */
  head: string;
  tail: string;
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

const fieldOf = ({ field, like }: Entry) => (field.isConnected ? field : findLike(like));
const valueIn = (field: Element | undefined) => (field && kindOf(field) ? currentValue(field) : '');

export function noteTextFor(field: Element): void {
  if (entries.length >= MAX_FIELDS || entries.some((entry) => fieldOf(entry) === field)) return;
  const before = valueIn(field);
  entries.push({
    field,
    like: likenessOf(field),
    before,
    ...aroundSelection(field, before),
    around: surroundingsOf(field),
  });
}

export const checkTyping: PageApi['checkTyping'] = (text, isFinal) => {
  const result = findText(text);
  if (isFinal || result.is === 'there') forgetTyping();
  return result;
};

/** There are several entries where a row of boxes has handed the focus on. */
function findText(text: string): TypingResult {
  const fields = entries.flatMap((entry) => fieldOf(entry) ?? []);
  const [first, field] = [entries[0], fields[0]];
  if (!first || !field || fields.length < entries.length) return { is: 'gone' };
  const after = fields.map(valueIn).join('');
  const entry = { ...first, field, tail: entries.at(-1)?.tail ?? '' };
  const comparison =
    kindOf(field) === 'text' ? compareText(entry, text, after) : holds(entry, text, after) ? 'same' : 'different';
  if (isKept(comparison)) return { is: 'there' };
  if (after === first.before) return { is: 'unchanged' };
  const shown = fields.some(isPassword) ? undefined : clip(after, 300);
  return { is: comparison === 'unclear' ? 'unclear' : 'missing', field: labelWithRef(field), holds: shown };
}

function compareText({ field, before, head, tail, around }: Entry, text: string, after: string): Comparison {
  if (isPasswordField(field)) return after === head + text + tail ? 'same' : 'different';
  const { selectionStart, selectionEnd } = field as TextField;
  // A field that suggests how the text goes on has selected its suggestion.
  const own = selectionStart && selectionEnd === after.length ? after.slice(0, selectionStart) : after;
  const compare = (asked: string, kept: string) => compareValues(asked, kept, languageOf(field));
  // A mask's blanks are typed over.
  const isMask = /^[\W_]*$|^[dmy\W]+$/i.test(tail);
  const tries = [compare(head + text + tail, after), compare(head + text, own), compare(head + text, after)];
  const best = (isMask ? tries : tries.slice(0, 1)).find(isKept) ?? tries[0] ?? 'different';
  // Spaces at the end count as reformatting, but a key that changed nothing was refused.
  if (isKept(best)) return after === before && after !== head + text + tail ? 'different' : best;
  // A field for tags takes each finished word out, and shows it beside itself.
  const words = text.toLowerCase().split(/[\s,;]+/);
  const taken = words.at(-1) === after.trim().toLowerCase() ? words.slice(0, -1) : [];
  const shown = around.map((each) => textOf(each, MAX_AROUND_CHARS).toLowerCase()).join();
  return taken.length > 0 && taken.every((word) => shown.includes(word)) ? 'reformatted' : best;
}

function holds({ field, head, tail }: Entry, text: string, after: string): boolean {
  const kind = kindOf(field);
  if (kind === 'select') return collapse(after).toLowerCase().startsWith(collapse(text).toLowerCase());
  // The parts of a date stand in another order in its value, and 2p becomes 14.
  const digits = (each: string) => [...each.replace(/[^1-9]/g, '')].sort();
  if (kind === 'picker')
    return after !== '' && (/[ap]/i.test(text) || standInOrder(digits(text), digits(after).join('')));
  // Editors turn signs and leading numbers into lists and styles, and draw a space as they like.
  const words =
    text
      .toLowerCase()
      .replace(/^\s*\d+[.)] /gm, '')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return (
    kind !== undefined && (text.trim() === '' || (after !== head + tail && standInOrder(words, after.toLowerCase())))
  );
}

function standInOrder(parts: string[], whole: string): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = whole.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
