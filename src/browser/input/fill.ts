/** Replacing the value of a field, each kind in the way that its page will notice. */

import type { Field } from '../../protocol/page/input.ts';
import { fellShort, type Verdict } from '../core/findings.ts';
import { Retry } from '../core/locate.ts';
import type { Frame } from '../core/tab-context.ts';
import type { Action } from './action.ts';
import { aimAt } from './aim.ts';
import { chooseOption } from './dropdown.ts';
import { type Asking, checkField, type Filled, fieldsInTop, hasMovedOn, stateOf } from './field-check.ts';
import { isTypable } from './key-chords.ts';
import { readField, type Stopped, selectAll, sendKeys, withFocusRights } from './keyboard.ts';
import { press } from './pointer.ts';
import { fillSecret } from './secrets.ts';
import { checkText, typeInto } from './typing.ts';

const MAX_STEPS = 300;
const MAX_RETYPED_CHARS = 200;
const FOCUS_MOVED = 'the page keeps moving the focus away from the field';

/** `secret` is the name of a stored one. */
export type Filling = { selector: string } & ({ value: string } | { secret: string });

const aboutItAlone: Asking = (filled) => ({ isFinal: true, isPatient: true, fields: fieldsInTop([filled]) });

export function fill(action: Action, filling: Filling, asking = aboutItAlone): Promise<Verdict> {
  if ('secret' in filling) return fillSecret(action, filling.selector, filling.secret, asking);
  const { selector, value } = filling;
  return action.run({
    async prepare() {
      const aimed = await aimAt(action, selector, { value });
      if (aimed instanceof Retry) return aimed;
      const { field, frame } = aimed;
      if (!field) throw new Error('the page named no field');
      action.context.scope.noteTyping(value, field.isPassword);
      const expected = field.toggle ? String(field.toggle.wanted) : value;
      return { frame, aimed: { ...aimed, ref: field.target.ref }, filled: { frame: frame.pinned(), field, expected } };
    },
    question: ({ filled }) => asking(filled),
    async commit({ frame, aimed, filled }) {
      action.watch.seesAllPopups = true;
      const { field } = filled;
      if (field.kind === 'toggle') return field.toggle?.isSo ? undefined : unlessRetry(await press(action, aimed));
      if (field.kind === 'dropdown') return field.isOpen ? undefined : unlessRetry(await press(action, aimed));
      return withFocusRights(frame, () => SETTERS[field.kind as keyof typeof SETTERS](action, frame, filled));
    },
    async verify({ filled }, own) {
      if (own) return checkText(action, own);
      const { watch, question } = action;
      const mayHaveList = value !== '' && !watch.openDialog && !hasMovedOn(watch, filled);
      const isListOpen =
        mayHaveList && (filled.field.kind === 'dropdown' || (await stateOf(watch, question, filled))?.isSearching);
      return (isListOpen && (await chooseOption(action, filled))) || checkField(action, filled);
    },
  });
}

const unlessRetry = (outcome: unknown) => (outcome instanceof Retry ? outcome : undefined);

/** Gives a verdict or a text to check, where reading the field back would not do. */
type Setter = (
  action: Action,
  frame: Frame,
  filled: Filled,
) => Promise<Parameters<typeof checkText>[1] | Retry | undefined>;

const setDirectly: Setter = async (_, frame, filled) => {
  filled.expected = await frame.seen.setValue(filled.field.target, filled.expected);
  return undefined;
};

const withheld = (stopped: Stopped | undefined) => stopped && fellShort(`${stopped.why} The rest was withheld.`);

/** Editors keep a model of their own, and some draw only a part of it. Only their own Select All reaches the whole. */
const replaceAll: Setter = async (action, frame, { field: { target, kind }, expected: value }) => {
  const editor = (await frame.seen.focus(target, false)) ?? target;
  // Some editors put their own caret back a moment after the focus, and take in a new selection only every so often.
  await action.watch.settle();
  if (await selectAll(frame, editor)) return new Retry({ problem: FOCUS_MOVED });
  await action.watch.settle();
  // Ace closes a lone bracket even when it is pasted.
  const padding = kind === 'code' && value.length === 1 ? ' ' : '';
  if (value && !(await frame.seen.replaceSelection(value + padding, editor)))
    return new Retry({ problem: FOCUS_MOVED });
  return !value || padding ? withheld(await sendKeys(frame, editor, ['Backspace'])) : undefined;
};

const SETTERS: Record<Exclude<Field['kind'], 'toggle' | 'dropdown'>, Setter> = {
  select: setDirectly,
  picker: setDirectly,
  editor: replaceAll,
  code: replaceAll,
  async text(_, frame, { field: { target }, expected: value }) {
    const outcome = await frame.seen.replaceValue(target, value);
    if (outcome === 'moved') return new Retry({ problem: FOCUS_MOVED });
    // Some masks take nothing but single keys.
    const needsKeys = outcome === 'refused' && value.length <= MAX_RETYPED_CHARS && [...value].every(isTypable);
    return needsKeys ? withheld(await sendKeys(frame, target, value ? [...value] : ['Backspace'])) : undefined;
  },
  async boxes(action, frame, { field: { target }, expected: value }) {
    if (![...value].every(isTypable))
      return fellShort('Those boxes take one line of text. Give that.', 'invalid_argument');
    await frame.seen.focus(target, false);
    if (await selectAll(frame, target)) return new Retry({ problem: FOCUS_MOVED });
    return typeInto(action, { frame, field: await frame.seen.focused() }, value);
  },
  /** A slider made of plain elements has no value to set, and answers to the arrow keys. */
  async stepper(_, frame, { field: { target }, expected }) {
    await frame.seen.focus(target, false);
    const gapNow = async () => Number(expected) - Number((await readField(frame, target))?.value);
    let gap = await gapNow();
    for (let step = 0; gap !== 0 && step < MAX_STEPS; step++) {
      const stopped = await sendKeys(frame, target, [gap > 0 ? 'ArrowUp' : 'ArrowDown']);
      if (stopped) return withheld(stopped);
      const before = gap;
      gap = await gapNow();
      if (gap === before || Math.sign(gap) !== Math.sign(before)) break;
    }
    return undefined;
  },
};
