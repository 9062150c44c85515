import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Modifier } from '../../protocol/page/api.ts';

/** Always the left-hand keys: the right-hand ones misbehave in Safari. */
export const MODIFIER_CODES: Record<Modifier, string> = {
  shift: '\uE008',
  ctrl: '\uE009',
  alt: '\uE00A',
  meta: '\uE03D',
};

const NAMED_KEYS = new Map<string, string>([
  ['Backspace', '\uE003'],
  ['Tab', '\uE004'],
  ['Enter', '\uE006'],
  ['Shift', MODIFIER_CODES.shift],
  ['Control', MODIFIER_CODES.ctrl],
  ['Alt', MODIFIER_CODES.alt],
  ['Meta', MODIFIER_CODES.meta],
  ['Escape', '\uE00C'],
  ['PageUp', '\uE00E'],
  ['PageDown', '\uE00F'],
  ['End', '\uE010'],
  ['Home', '\uE011'],
  ['ArrowLeft', '\uE012'],
  ['ArrowUp', '\uE013'],
  ['ArrowRight', '\uE014'],
  ['ArrowDown', '\uE015'],
  ['Insert', '\uE016'],
  ['Delete', '\uE017'],
  ...Array.from({ length: 12 }, (_, index): [string, string] => [`F${index + 1}`, String.fromCharCode(0xe031 + index)]),
]);

const KEY_SPELLINGS = new Map<string, string>([
  ...[...NAMED_KEYS.keys()].map((name): [string, string] => [name.toLowerCase(), name]),
  ...Object.entries({ return: 'Enter', esc: 'Escape', del: 'Delete', space: ' ', plus: '+', ctrl: 'Control' }),
  ...Object.entries({ left: 'ArrowLeft', up: 'ArrowUp', right: 'ArrowRight', down: 'ArrowDown' }),
]);

const MODIFIER_SPELLINGS = new Map<string, Modifier>(
  Object.entries({
    ctrl: 'ctrl',
    control: 'ctrl',
    shift: 'shift',
    alt: 'alt',
    option: 'alt',
    meta: 'meta',
    cmd: 'meta',
    command: 'meta',
  } as const),
);

export interface Chord {
  /** As `KeyboardEvent.key` names it. */
  key: string;
  modifiers: Modifier[];
}

export function parseModifiers(names: string[]): Modifier[] {
  const modifiers = names.map((name) => {
    const modifier = MODIFIER_SPELLINGS.get(name.trim().toLowerCase());
    if (!modifier)
      throw new ToolError('invalid_argument', `"${clip(name, 20)}" is no modifier. Use ctrl, shift, alt or meta.`);
    return modifier;
  });
  return [...new Set(modifiers)];
}

/** Reads `Enter`, `a`, `Meta+A` or `Control++`. */
export function parseChord(text: string, extraModifiers: string[] = []): Chord {
  const parts = text.split(/\+(?=.)/s);
  const [name = '', ...held] = (parts.at(-1) === '+' ? parts.filter(Boolean) : parts).reverse();
  const modifiers = parseModifiers([...held.reverse(), ...extraModifiers]);
  const isCharacter = [...name].length === 1 && isTypable(name);
  const key = isCharacter ? name : KEY_SPELLINGS.get(name.trim().toLowerCase());
  if (!key) {
    const names = [...NAMED_KEYS.keys()].filter((each) => !/^F\d/.test(each)).join(', ');
    throw new ToolError(
      'invalid_argument',
      `That is no key. Give one character, Space, F1 to F12 or one of ${names}; type_text types words.`,
    );
  }
  if (!/^[a-z]$/i.test(key) || modifiers.length === 0) return { key, modifiers };
  // The capital in "Control+A" is how people write it, and doesn't mean Shift.
  return { key: modifiers.includes('shift') ? key.toUpperCase() : key.toLowerCase(), modifiers };
}

/** WebDriver takes some private-use characters for special keys. */
export function isTypable(character: string): boolean {
  return !/[\p{Cc}\p{Cs}\uE000-\uE05D]/u.test(character);
}

/** Whether a `KeyboardEvent.key` can be sent on. */
export function isKnownKey(key: string): boolean {
  return NAMED_KEYS.has(key) || ([...key].length === 1 && isTypable(key));
}

export function driverCodeOf(key: string): string {
  return NAMED_KEYS.get(key) ?? key;
}
