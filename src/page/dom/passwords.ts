import { MASK, spellingsOf } from '../../common/redact.ts';
import { onWindow } from '../natives.ts';
import { reportEvent } from '../observe/outbox.ts';

const MAX_TRACKED_FIELDS = 20;
const MAX_REPORTED_CHARS = 1000;
const MIN_LENGTH_IN_FREE_TEXT = 4;

/** A "show password" button turns the field into a text field, and it is a password still. */
const seen = new WeakSet<Element>();
const holdsSecret = new WeakSet<Element>();
const entries = new WeakMap<Element, { entry: string; length: number }>();
const typedInto = new Set<HTMLInputElement>();

/** From now on the field counts as a password field, whatever its type. */
export function concealField(field: Element): void {
  holdsSecret.add(field);
}

export function stopConcealing(field: Element): void {
  holdsSecret.delete(field);
}

export function isConcealed(field: Element): boolean {
  return holdsSecret.has(field);
}

export function isPassword(element: Element): boolean {
  return holdsSecret.has(element) || isPasswordField(element);
}

export function isPasswordField(element: Element): boolean {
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
    reportValue(field);
  });
  // Catches a password that was filled in before this script came, or by the browser.
  onWindow(['submit'], ({ target }) => {
    for (const field of target instanceof HTMLFormElement ? target.querySelectorAll('input') : [])
      if (isPassword(field)) reportValue(field);
  });
}

/** Reports a password, for the daemon to mask in later documents. A change of one key updates the same entry. */
function reportValue(field: HTMLInputElement): void {
  const { name, value } = field;
  const last = entries.get(field);
  const entry = last && Math.abs(last.length - value.length) <= 1 ? last.entry : String(Math.random());
  entries.set(field, { entry, length: value.length });
  // The daemon knows a stored secret already.
  if (value && !holdsSecret.has(field))
    reportEvent({ type: 'password', entry, field: name, value: value.slice(0, MAX_REPORTED_CHARS) });
}

/** Hides whatever stands in a password field now. */
export function maskPasswords(text: string): string {
  return [...typedInto]
    .filter(({ value }) => value.length >= MIN_LENGTH_IN_FREE_TEXT)
    .flatMap(({ value }) => spellingsOf(value))
    .reduce((masked, spelling) => masked.split(spelling).join(MASK), text);
}

export function passwordFieldNames(): string[] {
  const fields = [...typedInto, ...document.querySelectorAll<HTMLInputElement>('input[type=password]')];
  return fields.flatMap(({ name, id }) => [name, id]).filter(Boolean);
}

/** A field's value as an agent may see it. */
export function shownValue(field: Element & { value: string }): string {
  return isPassword(field) && field.value ? MASK : field.value;
}
