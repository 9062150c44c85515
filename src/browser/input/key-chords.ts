import { ToolError } from '../../common/errors.ts';
import { FUNCTION_KEYS, NAMED_KEYS } from '../../common/keys.ts';
import { clip } from '../../common/text.ts';
import type { Modifier } from '../../protocol/page/input.ts';

const ALL_NAMED = [...NAMED_KEYS, ...FUNCTION_KEYS];

const KEY_SPELLINGS = new Map<string, string>([
  ...ALL_NAMED.map((name): [string, string] => [name.toLowerCase(), name]),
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
    const names = NAMED_KEYS.join(', ');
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
  return ALL_NAMED.includes(key) || ([...key].length === 1 && isTypable(key));
}
