/** Replacing the value of a field, each kind in the way that its page will notice. */
import { type ErrorCode, ToolError } from '../../common/errors.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import type { Field } from '../../protocol/page/api.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { watchOf } from '../observe/action-watch.ts';
import { prefetchComparableOutline } from '../observe/baseline.ts';
import { type Aimed, prefetchAim, takeAim } from './aim.ts';
import { isTypable } from './key-chords.ts';
import { sendKeys, shortcutModifier } from './keyboard.ts';
import { clickAimed, SINGLE_CLICK } from './pointer.ts';

const MAX_STEPS = 300;
const MAX_RETYPED_CHARS = 200;
const MIN_DRAWN_LINES = 10;

interface Filled {
  frame: Frame;
  field: Field;
  /** How the value reads if the page keeps it. */
  expected: string;
}

/** For a call that does nothing else. Gives what `readBack` does. */
export async function fillOne(context: TabContext, selector: string, value: string): Promise<string | undefined> {
  const difference = await readBack(await fill(context, selector, value), () => prefetchComparableOutline(context));
  watchOf(context)?.markSettled();
  return difference;
}

function fill(context: TabContext, selector: string, value: string): Promise<Filled> {
  return waitForElement(context, selector, async (element) => {
    const { frame } = element;
    prefetchAim(element);
    const field = await frame.seen.field(element.target, value);
    context.scope.noteTyping(value, field.isPassword);
    const aimed = await takeAim({ ...element, target: field.target });
    if (typeof aimed === 'string') return aimed;
    if (field.kind === 'toggle') return toggle(aimed, field, value);
    const expected = await unlessInterrupted(SETTERS[field.kind](frame, field, value));
    return { frame, field, expected: expected ?? value };
  });
}

/** Undefined if the field holds what was asked for, or else a sentence on what it holds. */
async function readBack({ frame, field, expected }: Filled, prefetch?: () => void): Promise<string | undefined> {
  await watchOf(frame.context)?.settle(() => {
    if (frame !== frame.context.top) return;
    frame.prefetch.readValue(field.target);
    prefetch?.();
  });
  const actual = await frame.seen.readValue(field.target).catch((error) => {
    if (!(error instanceof ToolError) || error.code === 'browser_unavailable') throw error;
  });
  if (actual === undefined) return 'It could not be read back, as the page moved on.';
  if (isSame(actual, expected, field)) return undefined;
  if (field.kind === 'editor' && isEndOf(actual, expected))
    return 'The editor shows only the end of it, which matches.';
  return `The page kept ${field.isPassword ? 'another value' : quote(clip(actual, 300))} instead.`;
}

/** A field that fails doesn't stop the others, unless the page itself is out of reach. */
export async function fillAll(context: TabContext, fields: { selector: string; value: string }[]) {
  const lines: string[] = [];
  let failed: ErrorCode | undefined;
  for (const { selector, value } of fields) {
    const name = clip(selector, 60);
    try {
      const difference = await readBack(await fill(context, selector, value));
      lines.push(`${name}: filled${difference ? `. ${difference}` : ''}`);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      failed ??= error.code;
      lines.push(`${name}: ${error.code}: ${clip(collapse(error.message), 300)}`);
      if (/^(dialog_open|timeout|browser_unavailable)$/.test(error.code)) break;
    }
  }
  return { lines, failed };
}

function isSame(actual: string, expected: string, field: Field): boolean {
  return field.kind === 'editor'
    ? collapse(actual) === collapse(expected)
    : actual === expected.replace(/\r\n?/g, '\n');
}

/** Of a long document, some editors draw only the lines around the caret. */
function isEndOf(actual: string, expected: string): boolean {
  return actual.split('\n').length >= MIN_DRAWN_LINES && collapse(expected).endsWith(collapse(actual));
}

type Setter = (frame: Frame, field: Field, value: string) => Promise<string>;

const setDirectly: Setter = (frame, { target }, value) => frame.seen.setValue(target, value);

const SETTERS: Record<Exclude<Field['kind'], 'toggle'>, Setter> = {
  select: setDirectly,
  picker: setDirectly,

  async text(frame, { target }, value) {
    const accepted = await frame.seen.replaceValue(target, value);
    // Some masks take nothing but single keys.
    if (!accepted && value.length <= MAX_RETYPED_CHARS && [...value].every(isTypable))
      await sendKeys(frame, value ? [...value] : ['Backspace'], []);
    return value;
  },

  /** Editors keep a model of their own, and some draw only a part of it. Only their own Select All reaches the whole. */
  async editor(frame, { target }, value) {
    await frame.seen.focus(target, false);
    await sendKeys(frame, ['a'], [shortcutModifier(frame.context)]);
    await frame.seen.replaceSelection(value);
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
