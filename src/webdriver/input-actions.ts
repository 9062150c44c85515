/** Pointer and key input, as the sources of WebDriver's Perform Actions. */

import { FUNCTION_KEYS } from '../common/keys.ts';
import type { Modifier, PointerStep } from '../protocol/page/api.ts';

/** Modifiers are always the left-hand keys: the right-hand ones misbehave in Safari. */
const MODIFIER_CODES: Record<Modifier, string> = { shift: '\uE008', ctrl: '\uE009', alt: '\uE00A', meta: '\uE03D' };

const KEY_CODES = new Map([
  ...Object.entries({ Backspace: '\uE003', Tab: '\uE004', Enter: '\uE006', Escape: '\uE00C' }),
  ...Object.entries({ Shift: '\uE008', Control: '\uE009', Alt: '\uE00A', Meta: '\uE03D' }),
  ...Object.entries({ PageUp: '\uE00E', PageDown: '\uE00F', End: '\uE010', Home: '\uE011' }),
  ...Object.entries({ ArrowLeft: '\uE012', ArrowUp: '\uE013', ArrowRight: '\uE014', ArrowDown: '\uE015' }),
  ...Object.entries({ Insert: '\uE016', Delete: '\uE017' }),
  ...FUNCTION_KEYS.map((key, index) => [key, String.fromCharCode(0xe031 + index)] as const),
]);

const keyDown = (value: string) => ({ type: 'keyDown', value });
const keyUp = (value: string) => ({ type: 'keyUp', value });
const pause = () => ({ type: 'pause' });

export function keySources(keys: string[], held: Modifier[]): object[] {
  const codes = keys.map((key) => KEY_CODES.get(key) ?? key);
  return [
    keyboardHolding(
      held,
      codes.flatMap((code) => [keyDown(code), keyUp(code)]),
    ),
  ];
}

/** The sources run in step, so each pauses while the other acts. */
export function pointerSources(steps: PointerStep[], held: Modifier[]): object[] {
  const actions = [...held.map(pause), ...steps.map(pointerAction)];
  const mouse = { type: 'pointer', id: 'mouse', parameters: { pointerType: 'mouse' }, actions };
  return held.length > 0 ? [keyboardHolding(held, steps.map(pause)), mouse] : [mouse];
}

function keyboardHolding(held: Modifier[], actions: object[]): object {
  const codes = held.map((modifier) => MODIFIER_CODES[modifier]);
  return { type: 'key', id: 'keyboard', actions: [...codes.map(keyDown), ...actions, ...codes.map(keyUp).reverse()] };
}

function pointerAction(step: PointerStep): object {
  if (step.type !== 'move') return { type: step.type === 'down' ? 'pointerDown' : 'pointerUp', button: step.button };
  return { type: 'pointerMove', origin: 'viewport', duration: 0, x: Math.round(step.x), y: Math.round(step.y) };
}
