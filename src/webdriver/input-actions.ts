/**
 * Pointer and key input, as the sources of WebDriver's Perform Actions. A command hangs if a dialog opens before its last
 * action, so input goes in stages that each end where a page is likely to open one.
 */

import { FUNCTION_KEYS } from '../common/keys.ts';
import type { Modifier, PointerStep } from '../protocol/page/input.ts';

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

export interface Stage {
  sources: object[];
  /** What it lets go of. Such a stage must be sent sooner or later, whatever happens. */
  releases?: 'keys' | 'button' | undefined;
}

export function keyStages(keys: string[], held: Modifier[]): Stage[] {
  const actions = keys.map((key) => KEY_CODES.get(key) ?? key).flatMap((code) => [keyDown(code), keyUp(code)]);
  return [
    { sources: [keyboard([...pressing(held), ...actions.slice(0, -1)])] },
    { sources: [keyboard(actions.slice(-1))], releases: 'keys' },
    ...releasing(held),
  ];
}

export function pointerStages(steps: PointerStep[], held: Modifier[]): Stage[] {
  const parts: PointerStep[][] = [[]];
  for (const step of steps) {
    if (parts.at(-1)?.some(({ type }) => type !== 'move')) parts.push([]);
    parts.at(-1)?.push(step);
  }
  const stages = parts.map((part, index): Stage => {
    // The sources run in step, so the pointer pauses while the modifiers go down.
    const keys = index === 0 ? pressing(held) : [];
    const actions = [...keys.map(pause), ...part.map(pointerAction)];
    const mouse = { type: 'pointer', id: 'mouse', parameters: { pointerType: 'mouse' }, actions };
    const releases = part.at(-1)?.type === 'up' ? 'button' : undefined;
    return { sources: keys.length > 0 ? [keyboard(keys), mouse] : [mouse], releases };
  });
  return [...stages, ...releasing(held)];
}

const keyboard = (actions: object[]) => ({ type: 'key', id: 'keyboard', actions });
const pressing = (held: Modifier[]) => held.map((modifier) => keyDown(MODIFIER_CODES[modifier]));

function releasing(held: Modifier[]): Stage[] {
  const actions = held.map((modifier) => keyUp(MODIFIER_CODES[modifier])).reverse();
  return held.length > 0 ? [{ sources: [keyboard(actions)], releases: 'keys' }] : [];
}

function pointerAction(step: PointerStep): object {
  if (step.type !== 'move') return { type: step.type === 'down' ? 'pointerDown' : 'pointerUp', button: step.button };
  return { type: 'pointerMove', origin: 'viewport', duration: 0, x: Math.round(step.x), y: Math.round(step.y) };
}
