import { MAX_FILLED_CHARS } from '../../protocol/owner/recording.ts';
import { isPassword } from '../dom/passwords.ts';
import { isEditingHost } from '../dom/roles.ts';
import { selectedLabels } from '../dom/states.ts';
import { closest } from '../dom/tree.ts';
import { currentValue } from '../input/fields.ts';
import { nameOfChoice } from '../input/options.ts';
import { toJson } from '../json.ts';
import { afterHandlers } from '../natives.ts';
import type { StepDetails } from './recorded-steps.ts';
import { epochNow, note, SET_BY_CLICK } from './recorded-steps.ts';
import { selectorsOf } from './stable-selectors.ts';

/** What a person enters into one field. Where the page reacts to the keys, the keys are kept too, since the value would not do. */

const KEYED_TYPES = /^(text|search|tel|url|email)$/;
const SECRET_NAME =
  /passw|passcode|passphrase|secret|token|credential|api.?key|(^|[^a-z])(pass|pwd?|otp|cv[cv]|pin(?![^a-z]?code))($|[^a-z])/;
const MAX_KEYS = 200;

interface Entry {
  field: Element;
  selector: string | undefined;
  at?: number;
  /** What the field held after the person's last edit. */
  value: string;
  /** What it held before `keys`, where the person had made it so in another way. */
  base?: string | undefined;
  /** The characters that were typed at its end. */
  keys: string;
  /** The page prevented a key, changed the value, or drew something meanwhile. */
  hasReacted: boolean;
  told?: string;
}

let entry: Entry | undefined;
let isKeyDown = false;
let isEditSkipped = false;
const reactions = new MutationObserver(() => {
  if (entry?.keys) entry.hasReacted = true;
  tell();
});

/** Call before any other step. */
export function endEntry(): void {
  tell();
  entry = undefined;
  reactions.disconnect();
}

/** Call at each keydown. False for a key that is a step of its own. */
export function takeKey(event: KeyboardEvent, focused: Element | undefined): boolean {
  const field = fieldAround(focused);
  isKeyDown = false;
  isEditSkipped = false;
  if (!field || /^(Shift|Control|Alt|Meta)$/.test(event.key)) return true;
  tell();
  // A page empties a field once it has taken the entry, and the next one may be the same again.
  if (entry?.value && !contentOf(field).trim()) endEntry();
  if (!(field instanceof HTMLInputElement) || !KEYED_TYPES.test(field.type) || isSecret(field)) {
    entryFor(field);
    return true;
  }
  const { value, selectionStart: start, selectionEnd: end } = field;
  const isAtEnd = start === null || (start === value.length && end === start);
  // In an empty field it may remove the tag before it.
  if (event.key === 'Backspace' && isAtEnd && (!value || (entry?.field === field && entry.hasReacted))) return false;
  const isCharacter = [...event.key].length === 1 && !event.ctrlKey && !event.metaKey && !event.isComposing;
  const replacesAll = !isAtEnd && start === 0 && end === value.length;
  if (!isCharacter || !(isAtEnd || replacesAll)) return true;
  if ((replacesAll && entry?.hasReacted) || (entry?.keys.length ?? 0) >= MAX_KEYS) endEntry();
  const own = entryFor(field);
  if (replacesAll) Object.assign(own, { base: '', keys: '' });
  own.keys += event.key;
  isKeyDown = true;
  afterHandlers(event, () => {
    own.hasReacted ||= event.defaultPrevented;
  });
  return true;
}

/** The key that is down has been recorded as a step, and so its edit is none. */
export function skipEdit(): void {
  isEditSkipped = true;
}

/** Call after a keyup or a paste. Rich editors change their text themselves, and raise no input event. */
export function afterKey(): void {
  isEditSkipped = false;
  if (entry && isEditingHost(entry.field) && contentOf(entry.field) !== entry.value) noteEdit(entry.field);
  else tell();
}

export function noteEdit(target: Element | undefined, isChange = false): void {
  const field = fieldAround(target);
  // `change` repeats what `input` has told, and in a text field it may bring what the page has put there since.
  if (
    !field ||
    isEditSkipped ||
    (isChange &&
      (!field.matches(`${SET_BY_CLICK},[type^=date],[type=time],[type=month],[type=week]`) ||
        (entry?.field === field && entry.told)))
  )
    return;
  // A page may act on each choice, and then reset the control.
  if (field.matches('select,[type=checkbox],[type=radio]') || (!isKeyDown && entry?.hasReacted && entry.keys))
    endEntry();
  const own = entryFor(field);
  own.value = contentOf(field);
  own.at ??= epochNow();
  if (!isKeyDown) Object.assign(own, { base: own.value, keys: '' });
  isKeyDown = false;
  tell();
}

function entryFor(field: Element): Entry {
  if (entry?.field === field) return entry;
  endEntry();
  entry = { field, selector: selectorsOf(field, 1)[0], value: contentOf(field), keys: '', hasReacted: false };
  reactions.observe(field.getRootNode(), { subtree: true, childList: true });
  return entry;
}

/** Tells the entry as it stands now. That takes the place of what was told of it before. */
function tell(): void {
  if (
    !entry ||
    (entry.at === undefined && !entry.keys) ||
    (entry.told && entry.field.matches(SET_BY_CLICK) && !entry.field.matches('[type=range],[type=color]'))
  )
    return;
  const now = contentOf(entry.field);
  entry.hasReacted ||= entry.keys !== '' && now !== entry.value;
  entry.at ??= epochNow();
  const step = stepOf(entry, now);
  const told = toJson(step);
  if (told !== entry.told && !(entry.told && step.tool === 'gap' && entry.told.includes('"gap"')))
    note(step.tool === 'fill' ? { ...step, isNew: entry.told === undefined } : step, entry.at);
  entry.told = told;
}

function stepOf({ field, selector, value: content, base, keys, hasReacted }: Entry, now: string): StepDetails {
  const value = field instanceof HTMLSelectElement ? nameOfChoice(field) : content;
  if (field.matches('[type=file]')) return { tool: 'gap', what: 'file' };
  if (!selector) return { tool: 'gap', what: 'unnamed' };
  if (value === undefined) return { tool: 'gap', what: 'option' };
  if (value.length > MAX_FILLED_CHARS) return { tool: 'gap', what: 'long' };
  if (isSecret(field) && value !== '')
    return { tool: 'fill', selector, password: isPassword(field) ? value : undefined };
  return {
    tool: 'fill',
    selector,
    value,
    ...(hasReacted && keys && { typed: { base, keys, isKept: content.endsWith(keys) && now.endsWith(keys) } }),
  };
}

export function fieldAround(target: Element | undefined): Element | undefined {
  const isField = target?.matches('input:not([type=submit],[type=button],[type=reset],[type=image]),textarea,select');
  return isField ? target : closest(target, isEditingHost);
}

function contentOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return selectedLabels(field);
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) return String(field.checked);
  return field.matches('input,textarea') ? (field as HTMLInputElement).value : currentValue(field);
}

function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || field.matches(SET_BY_CLICK)) return false;
  const names = [field.name, field.id].map((name) => name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
  return (
    isPassword(field) ||
    /one-time-code|cc-(number|csc)/.test(field.autocomplete) ||
    names.some((name) => SECRET_NAME.test(name))
  );
}
