/** Whether a field holds what it was filled with, once the page has had its say. */

import { clip, collapse, quote } from '../../common/text.ts';
import { compareValues } from '../../common/values.ts';
import type { Field, FieldState } from '../../protocol/page/input.ts';
import type { Target } from '../../protocol/page/places.ts';
import type { Question } from '../../protocol/page/watch.ts';
import {
  DONE,
  fellShort,
  holdsUp,
  noted,
  type Observation,
  observed,
  unverified,
  type Verdict,
} from '../core/findings.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import { Frame } from '../core/tab-context.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import type { Action } from './action.ts';
import { selectAll, sendKeys } from './keyboard.ts';

const MIN_DRAWN_LINES = 10;

export interface Filled {
  frame: Frame;
  field: Field;
  /** How the value reads if the page keeps it. */
  expected: string;
  /** Its value is never shown. Only a real password field must keep it to the letter. */
  isSecret?: boolean;
}

/** The field, or the one like it that the page has drawn or loaded since. The last look may have brought it. */
export async function stateOf(
  watch: ActionWatch,
  asked: Question,
  { frame, field }: Filled,
): Promise<FieldState | undefined> {
  const index = asked.fields?.indexOf(field.target) ?? -1;
  if (index >= 0 && watch.seen.fields) return watch.seen.fields[index] ?? undefined;
  const reading = new Frame(watch.context, frame.path).current.readFields([field.target]);
  return (await unlessInterrupted(ifReadable(reading)))?.[0] ?? undefined;
}

export function fieldsInTop(filled: Filled[]): Target[] {
  return filled.filter(({ frame }) => frame.path.length === 0).map(({ field }) => field.target);
}

export function judgeValue(
  { field, expected, isSecret }: Omit<Filled, 'frame'>,
  state: FieldState | undefined,
): Verdict {
  if (!state) return unverified('The value was sent once, and the field then went from the page.');
  const value = String(state.value);
  const { kind, isPassword } = field;
  if (kind === 'dropdown') {
    const choice = String(state.choice ?? value);
    // Beside the choice there may be a label, an arrow, or the other choices of several.
    const wordsOf = (text: string) =>
      ` ${
        text
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join(' ') ?? text
      } `;
    return wordsOf(choice).includes(wordsOf(expected))
      ? DONE
      : unverified(`Its option was clicked, and it shows ${quote(clip(choice, 300))}.`);
  }
  const comparison = compareValues(expected, value, String(state.language));
  if (comparison === 'same' && value && state.isSearching && !isSecret)
    return noted('That only searches its list, which has no option of just that name. To set it, click an option.');
  if (comparison === 'same' || state.row === expected || (kind === 'editor' && collapse(value) === collapse(expected)))
    return DONE;
  // Of a long document, some editors draw only the lines around the caret.
  if (kind === 'editor' && value.split('\n').length >= MIN_DRAWN_LINES && collapse(expected).endsWith(collapse(value)))
    return { is: 'done', remark: 'The editor shows only the end of it, which matches.' };
  const kept = isSecret || isPassword ? 'The page kept another value instead.' : keptInstead(value);
  if (isPassword || !/^(text|editor|stepper)$/.test(kind) || comparison === 'different') return fellShort(kept);
  if (comparison === 'unclear') return unverified(`${kept} That may mean something else.`);
  return kind === 'stepper' ? DONE : { is: 'done', remark: isSecret ? 'The page has reformatted it.' : kept };
}

const keptInstead = (value: string) => `The page kept ${quote(clip(value, 300))} instead.`;

/** The verdict on a field that has just been filled. */
export async function checkField(action: Action, filled: Filled): Promise<Verdict> {
  const { watch } = action;
  if (watch.openDialog) {
    action.checkAfterDialog = (resumed) => checkAfterDialog(resumed, filled);
    return noted('A dialog opened first, so the value is checked when that is answered.');
  }
  const state = await stateOf(watch, action.question, filled);
  if (filled.field.kind === 'code' && state) return checkCode(action, filled, state.value);
  const verdict = judgeValue(filled, state);
  // The page may have sent the value before it loaded the next, which then has an empty field or none.
  return holdsUp(verdict) || !hasMovedOn(watch, filled)
    ? verdict
    : unverified('The value was sent once, and the page then moved on.');
}

export function hasMovedOn({ context, seenInFrames }: ActionWatch, { frame }: Filled): boolean {
  const now = frame.parent ? seenInFrames.get(frame.path.join())?.frame : context.top;
  return now?.doc !== frame.doc;
}

async function checkAfterDialog(watch: ActionWatch, filled: Filled): Promise<Observation[]> {
  const state = hasMovedOn(watch, filled) && !filled.frame.parent ? undefined : await stateOf(watch, {}, filled);
  const verdict = judgeValue(filled, state);
  const detail = verdict.is === 'done' ? verdict.remark : verdict.why;
  if (!state) return observed('shortfall', ['The field is gone, so whether the page kept its value is not known.']);
  if (!holdsUp(verdict)) return observed('shortfall', [`The field was not filled as asked. ${detail}`]);
  return observed('check', [
    detail ? `The field was filled. ${detail}` : 'The field holds the value that it was filled with.',
  ]);
}

/** What such an editor draws has line numbers in it, and only some of the lines. What it would copy is the text itself. */
async function checkCode(action: Action, { frame, field, expected: given }: Filled, drawn: string): Promise<Verdict> {
  const expected = given.replace(/\r\n?/g, '\n');
  const linesOf = (text: string) => text.replaceAll('\u00a0', ' ').replace(/\s*(\n|$)/g, '\n');
  if (linesOf(drawn) === linesOf(expected)) return DONE;

  const copied = await copyAll(action, frame, field.target);
  // With nothing to select, some copy the empty line.
  if (copied === expected || (expected === '' && /^\W*1?\W*$/.test(copied ?? drawn))) return DONE;
  const lastLine = collapse(expected.trimEnd().split('\n').at(-1) ?? '');
  if (copied !== undefined || !lastLine || !collapse(drawn).includes(lastLine))
    return fellShort(keptInstead(copied ?? drawn));
  return unverified('The editor shows its last line, and does not tell its whole text.');
}

async function copyAll(action: Action, frame: Frame, editor: Target): Promise<string | undefined> {
  if (await selectAll(frame, editor)) return undefined;
  const copied = (await frame.seen.copySelection())?.replace(/\r\n?/g, '\n');
  await sendKeys(frame, editor, ['ArrowRight']);
  await action.watch.settle({ ...action.question });
  return copied;
}

/** Hears of the field as it is filled, and says what the wait after it should bring back. */
export type Asking = (filled: Filled) => Question;
