/** Replacing the value of a field, each kind in the way that its page will notice. */

import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import type { Field } from '../../protocol/page/api.ts';
import { MATCHED } from '../../protocol/page/messages.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { prefetchFirstLook, watchOf } from '../observe/action-watch.ts';
import { prefetchComparableOutline } from '../observe/baseline.ts';
import { type Aimed, prefetchAim, prefetchAimAtMatch, takeAim } from './aim.ts';
import { isTypable } from './key-chords.ts';
import { selectAll, sendKeys, withFocusRights } from './keyboard.ts';
import { clickAimed, SINGLE_CLICK } from './pointer.ts';
import { type Filled, readBack } from './read-back.ts';
import { fillSecret } from './secrets.ts';
import { typeInto } from './typing.ts';
import type { Verdict } from './verdict.ts';

const MAX_STEPS = 300;
const MAX_RETYPED_CHARS = 200;

/** `secret` is the name of a stored one. */
export type Filling = { selector: string } & ({ value: string } | { secret: string });

/** For a call that does nothing else. */
export async function fillOne(context: TabContext, filling: Filling): Promise<Verdict> {
  const { verdict, remark } = await readBack(await fill(context, filling), () => prefetchComparableOutline(context));
  if (remark) context.scope.remarks.push(remark);
  watchOf(context)?.markSettled();
  return verdict;
}

export function prefetchField(context: TabContext, { value }: { value?: string | undefined } = {}): void {
  if (value === undefined) return;
  context.top.prefetch.field(MATCHED, value);
  prefetchAimAtMatch(context);
}

export function fill(context: TabContext, filling: Filling): Promise<Filled> {
  if ('secret' in filling) return fillSecret(context, filling.selector, filling.secret);
  const { selector, value } = filling;
  return waitForElement(context, selector, async (element) => {
    const { frame } = element;
    prefetchAim(element);
    const field = await frame.seen.field(element.target, value);
    context.scope.noteTyping(value, field.isPassword);
    const aimed = await takeAim({ ...element, target: field.target });
    if (typeof aimed === 'string') return aimed;
    const { kind } = field;
    if (kind === 'toggle') return toggle(aimed, field, value);
    if (kind === 'boxes') return { frame, field, expected: value, verdict: await typeIntoBoxes(frame, field, value) };
    const expected = await unlessInterrupted(withFocusRights(frame, () => SETTERS[kind](frame, field, value)));
    return { frame, field, expected: expected ?? value };
  });
}

type Setter = (frame: Frame, field: Field, value: string) => Promise<string>;

const setDirectly: Setter = (frame, { target }, value) => {
  prefetchFirstLook(frame);
  return frame.seen.setValue(target, value);
};

/** Editors keep a model of their own, and some draw only a part of it. Only their own Select All reaches the whole. */
const replaceAll: Setter = async (frame, { target, kind }, value) => {
  await frame.seen.focus(target, false);
  // Some put their own caret back a moment after the focus, and take in a new selection only every so often.
  await watchOf(frame.context)?.settle();
  await selectAll(frame);
  await watchOf(frame.context)?.settle();
  // Ace closes a lone bracket even when it is pasted.
  const padding = kind === 'code' && value.length === 1 ? ' ' : '';
  if (value) await frame.seen.replaceSelection(value + padding);
  if (!value || padding) await sendKeys(frame, ['Backspace'], []);
  return value;
};

const SETTERS: Record<Exclude<Field['kind'], 'toggle' | 'boxes'>, Setter> = {
  select: setDirectly,
  picker: setDirectly,
  editor: replaceAll,
  code: replaceAll,

  async text(frame, { target }, value) {
    prefetchFirstLook(frame);
    const accepted = await frame.seen.replaceValue(target, value);
    // Some masks take nothing but single keys.
    if (!accepted && value.length <= MAX_RETYPED_CHARS && [...value].every(isTypable))
      await sendKeys(frame, value ? [...value] : ['Backspace'], []);
    return value;
  },

  /** A slider made of plain elements has no value to set, and answers to the arrow keys. */
  async stepper(frame, { target }, value) {
    const wanted = Number(value.trim() || Number.NaN);
    if (Number.isNaN(wanted)) throw new ToolError('invalid_argument', 'That control takes a number. Give one.');
    await frame.seen.focus(target, false);
    let gap = wanted - Number(await frame.seen.readValue(target));
    for (let step = 0; gap !== 0 && step < MAX_STEPS; step++) {
      await sendKeys(frame, [gap > 0 ? 'ArrowUp' : 'ArrowDown'], []);
      const before = gap;
      gap = wanted - Number(await frame.seen.readValue(target));
      if (gap === before || Math.sign(gap) !== Math.sign(before)) break;
    }
    return String(wanted);
  },
};

async function typeIntoBoxes(frame: Frame, { target }: Field, value: string): Promise<Verdict> {
  if (![...value].every(isTypable))
    throw new ToolError('invalid_argument', 'Those boxes take one line of text. Give that.');
  await withFocusRights(frame, () => frame.seen.focus(target, false));
  await selectAll(frame);
  return typeInto({ frame, field: await frame.seen.focused() }, value, true);
}

async function toggle(aimed: Aimed, field: Field, value: string): Promise<Filled | string> {
  const { frame } = aimed;
  const expected = String(field.shouldBeChecked);
  if (field.shouldBeChecked === undefined) {
    throw new ToolError(
      'invalid_argument',
      `${quote(clip(value, 40))} is no state of that control. Give true or false, or a radio button's label.`,
    );
  }
  const outcome =
    (await frame.seen.readValue(field.target)) === expected ? aimed : await clickAimed(aimed, SINGLE_CLICK);
  return typeof outcome === 'string' ? outcome : { frame, field, expected };
}
