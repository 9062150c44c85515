/** What a US keyboard reports for each key. */

import type { Modifier } from '../../../protocol/page/input.ts';

export const MODIFIER_KEYS: Record<Modifier, string> = { shift: 'Shift', ctrl: 'Control', alt: 'Alt', meta: 'Meta' };

const NAMED_KEY_CODES: Record<string, number | undefined> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, Insert: 45, Delete: 46, Meta: 91 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
};

/** Each key's character, then its character with Shift. */
const CHARACTER_KEYS: [characters: string, code: string, keyCode: number][] = [
  ['  ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [digit + sign, `Digit${digit}`, 48 + digit]),
];

export const isMac = () => /^Mac/.test(navigator.platform);
export const isCharacter = (key: string) => [...key].length === 1;

export function modifierOf(key: string): Modifier | undefined {
  return (Object.keys(MODIFIER_KEYS) as Modifier[]).find((each) => MODIFIER_KEYS[each] === key);
}

export function shifted(key: string): string {
  if (/^[a-z]$/.test(key)) return key.toUpperCase();
  return CHARACTER_KEYS.find(([characters]) => characters[0] === key)?.[0][1] ?? key;
}

export function codesOf(key: string): { code: string; keyCode: number } {
  if (!isCharacter(key)) {
    return { code: modifierOf(key) ? `${key}Left` : key, keyCode: NAMED_KEY_CODES[key] ?? 111 + Number(key.slice(1)) };
  }
  if (/^[a-z]$/i.test(key)) return { code: `Key${key.toUpperCase()}`, keyCode: key.toUpperCase().charCodeAt(0) };
  const [, code = 'Unidentified', keyCode = 0] = CHARACTER_KEYS.find(([characters]) => characters.includes(key)) ?? [];
  return { code, keyCode };
}

/** Zero for a key that raises no `keypress`. */
export function charCodeOf(key: string): number {
  if (isCharacter(key)) return key.codePointAt(0) ?? 0;
  return /^(Enter|Escape|Backspace)$/.test(key) ? codesOf(key).keyCode : 0;
}

/** The old name of a key, by which WebKit's own controls still know it. */
export function identifierOf(key: string): string {
  if (!isCharacter(key) && !/^(Tab|Escape)$/.test(key)) return key.replace('Arrow', '');
  const number = isCharacter(key) ? key.toUpperCase().charCodeAt(0) : codesOf(key).keyCode;
  return `U+${number.toString(16).toUpperCase().padStart(4, '0')}`;
}
