/** Whether a field holds what it was filled with, once the page has had its say. */

import { ToolError } from '../../common/errors.ts';
import { contentOf, isReformatted } from '../../common/reformatting.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import type { Field } from '../../protocol/page/api.ts';
import { Frame } from '../core/tab-context.ts';
import { watchOf } from '../observe/action-watch.ts';
import { selectAll, sendKeys } from './keyboard.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

const MIN_DRAWN_LINES = 10;
export const NOT_READ_BACK = 'It could not be read back, as the page moved on.';
const HELD_UP = qualified('A dialog opened first, so the value is checked when that is answered.');

export interface Filled {
  frame: Frame;
  field: Field;
  /** How the value reads if the page keeps it. */
  expected: string;
  /** Where the setting has checked itself. */
  verdict?: Verdict;
  /** For a secret in an ordinary field, such as a card number that the page groups. */
  mayBeReformatted?: boolean;
}

export interface ReadBack {
  verdict: Verdict;
  /** What the agent should know of a value that is right. */
  remark?: string;
}

export async function readBack(filled: Filled, prefetch?: () => void): Promise<ReadBack> {
  const { frame, field, expected: given, verdict, mayBeReformatted } = filled;
  if (verdict) return { verdict };
  const { doc } = frame;
  const watch = watchOf(frame.context);
  await watch?.settle(() => {
    if (frame !== frame.context.top) return;
    frame.prefetch.readValue(field.target);
    prefetch?.();
  });
  const actual = await readIfThere(frame, field);
  if (actual === undefined && watch?.openDialog) {
    watch.putOffCheck((context) =>
      readAfterDialog({ ...filled, frame: new Frame(context, frame.path, doc).topIfSame }),
    );
    return { verdict: HELD_UP };
  }
  if (actual === undefined) return { verdict: DONE, remark: NOT_READ_BACK };
  const expected = given.replace(/\r\n?/g, '\n');
  if (field.kind === 'code') return { verdict: await checkCode(frame, actual, expected) };
  if (field.searchesList && actual === expected && actual && (await frame.seen.isListOpen(field.target)))
    return { verdict: qualified('That only searches its list. To set it, choose an option by click or Enter.') };
  if (field.kind === 'editor' ? collapse(actual) === collapse(expected) : actual === expected) return { verdict: DONE };
  if (field.kind === 'editor' && isEndOf(actual, expected))
    return { verdict: DONE, remark: 'The editor shows only the end of it, which matches.' };
  if (await isSpreadOverRow(frame, field, actual, expected)) return { verdict: DONE };
  if (mayBeReformatted && isReformatted(expected, actual))
    return { verdict: DONE, remark: 'The page has reformatted it.' };
  if (field.isPassword) return { verdict: fellShort('The page kept another value instead.') };
  const mayReformat = field.kind === 'text' || field.kind === 'editor';
  return mayReformat && isReformatted(expected, actual)
    ? { verdict: DONE, remark: kept(actual) }
    : { verdict: fellShort(kept(actual)) };
}

async function readAfterDialog(filled: Filled): Promise<string[]> {
  const { verdict, remark } = await readBack(filled);
  if (verdict === HELD_UP) return [];
  if (remark === NOT_READ_BACK) return ['The field is gone, so whether the page kept its value is not known.'];
  if (verdict.is === 'short') return [`The field was not filled as asked. ${verdict.why}`];
  const detail = verdict.is === 'done' ? remark : verdict.why;
  return [detail ? `The field was filled. ${detail}` : 'The field holds the value that it was filled with.'];
}

/** For a field that held its value a while ago. Undefined if it still does, or has gone. */
export async function readAgain({ frame, field, expected }: Filled, isLast: boolean): Promise<Verdict | undefined> {
  const actual = /^(code|boxes)$/.test(field.kind) ? undefined : await readIfThere(frame, field);
  if (actual === undefined || collapse(actual) === collapse(expected) || isEndOf(actual, expected)) return undefined;
  if (/^(text|editor)$/.test(field.kind) && isReformatted(expected, actual)) return undefined;
  if (await isSpreadOverRow(frame, field, actual, expected)) return undefined;
  const holds = field.isPassword ? 'another value' : quote(clip(actual, 300));
  const when = isLast ? 'the focus left it' : 'the later fields were filled';
  return fellShort(`The page changed it to ${holds} as ${when}. Fill it again.`);
}

async function isSpreadOverRow(frame: Frame, field: Field, actual: string, expected: string): Promise<boolean> {
  return field.kind === 'text' && actual.length === 1 && (await frame.seen.readRow(field.target)) === expected;
}

export function readIfThere(frame: Frame, { target }: Pick<Field, 'target'>): Promise<string | undefined> {
  return ifThere(frame.seen.readValue(target));
}

/** Undefined if the field or its page has gone. */
export function ifThere<Answer>(asking: Promise<Answer>): Promise<Answer | undefined> {
  return asking.catch((error) => {
    if (!(error instanceof ToolError) || error.code === 'browser_unavailable') throw error;
    return undefined;
  });
}

const kept = (value: string) => `The page kept ${quote(clip(value, 300))} instead.`;

/** Of a long document, some editors draw only the lines around the caret. */
function isEndOf(actual: string, expected: string): boolean {
  return actual.split('\n').length >= MIN_DRAWN_LINES && collapse(expected).endsWith(collapse(actual));
}

/** What such an editor draws has line numbers in it, and only some of the lines. What it would copy is the text itself. */
async function checkCode(frame: Frame, drawn: string, expected: string): Promise<Verdict> {
  const linesOf = (text: string) => text.replaceAll('\u00a0', ' ').replace(/\s*(\n|$)/g, '\n');
  if (linesOf(drawn) === linesOf(expected)) return DONE;
  await selectAll(frame);
  const copied = (await frame.seen.copySelection())?.replace(/\r\n?/g, '\n');
  await sendKeys(frame, ['ArrowRight'], []);
  await watchOf(frame.context)?.settle();
  // With nothing to select, some copy the empty line.
  if (copied === expected || (expected === '' && /^1?$/.test(contentOf(copied ?? drawn)))) return DONE;
  const lastLine = collapse(expected.trimEnd().split('\n').at(-1) ?? '');
  if (copied !== undefined || !lastLine || !collapse(drawn).includes(lastLine)) return fellShort(kept(copied ?? drawn));
  return qualified('The editor shows its last line, and does not tell its whole text. Read it.');
}
