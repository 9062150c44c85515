import { MASK, spellingsOf } from '../common/redact.ts';
import { onWindow } from './natives.ts';

const MAX_TRACKED_FIELDS = 20;
const MIN_LENGTH_IN_FREE_TEXT = 4;

/** A "show password" button turns the field into a text field, and it is a password still. */
const seen = new WeakSet<Element>();
const typedInto = new Set<HTMLInputElement>();

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isHidden = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  if (element.type === 'password' || /password/.test(element.autocomplete) || isHidden) seen.add(element);
  return seen.has(element);
}

export function trackPasswords(): void {
  onWindow(['input'], (event) => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLInputElement) || !isPassword(field)) return;
    if (typedInto.size >= MAX_TRACKED_FIELDS) typedInto.clear();
    typedInto.add(field);
  });
}

/** Hides whatever stands in a password field now. */
export function maskPasswords(text: string): string {
  return [...typedInto]
    .filter(({ value }) => value.length >= MIN_LENGTH_IN_FREE_TEXT)
    .flatMap(({ value }) => spellingsOf(value))
    .reduce((masked, spelling) => masked.split(spelling).join(MASK), text);
}

export function passwordFieldNames(): string[] {
  return [...typedInto].flatMap(({ name, id }) => [name, id]).filter(Boolean);
}

/** A field's value as an agent may see it. */
export function shownValue(field: Element & { value: string }): string {
  return isPassword(field) && field.value ? MASK : field.value;
}
