/** Typing text key by key, and checking that every character is there. */

import { ToolError } from '../../common/errors.ts';
import { clip, plural, quote } from '../../common/text.ts';
import { compareValues, isKept } from '../../common/values.ts';
import { DONE, fellShort, holdsUp, noted, unverified, type Verdict } from '../core/findings.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { nameOf } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type Action, cutOff } from './action.ts';
import { isTypable } from './key-chords.ts';
import {
  focusedFrame,
  type KeyPlace,
  noteFocusedPassword,
  placeForKeys,
  readField,
  type Stopped,
  sendKeys,
} from './keyboard.ts';

const KEYS_IN_TEXT: Record<string, string | undefined> = { '\n': 'Enter', '\t': 'Tab' };
const CLOSED_OR_INDENTED = /[([{"'`]|\n/;

/** A text whose check is left until the page has settled. */
interface Unchecked {
  frame: Frame;
  text: string;
}

export function typeText(action: Action, given: string, selector: string | undefined): Promise<Verdict> {
  const text = given.replace(/\r\n?/g, '\n');
  if (![...text].every((character) => KEYS_IN_TEXT[character] || isTypable(character)))
    throw new ToolError(
      'invalid_argument',
      'The text holds a control character that no key types. Use fill or press_key.',
    );
  return action.run({
    prepare: () => placeForKeys(action, selector, true),
    question: () => ({ isFinal: true, isPatient: !text.endsWith('\n') }),
    commit: (start) => typeParts(action, start, text.split(/([\t\n])/).filter(Boolean)),
    async verify(start, typed) {
      const last = await noteFocusedPassword(typed?.frame ?? start.frame);
      const [, ...later] = text.split(/[\t\n]/);
      const hasStayed = last ? last.ref === start.field?.ref : later.length > 0;
      if (start.field && !start.field.isPassword && hasStayed && !later.some(Boolean))
        action.context.scope.noteTyping(given, false);
      if (!typed) return cutOff(action, 'the text');
      const verdict = worseOf(typed.verdict, await checkText(action, typed.last));
      if (verdict.is !== 'done' || start.field?.takes !== 'code' || !CLOSED_OR_INDENTED.test(text)) return verdict;
      return noted('A code editor may indent lines and close brackets as they are typed. fill and paste are exact.');
    },
  });
}

function worseOf(first: Verdict, second: Verdict): Verdict {
  return first.is === 'done' || (holdsUp(first) && !holdsUp(second)) ? second : first;
}

/** Each part is a Tab, an Enter, or the text between them. No Enter follows a text that fell short, as it may send a form. */
async function typeParts(
  action: Action,
  start: KeyPlace,
  parts: string[],
): Promise<{ frame: Frame; verdict: Verdict; last: Verdict | Unchecked }> {
  const { top } = action.context;
  const { doc } = top;
  let place: KeyPlace | undefined = start;
  let verdict = DONE;
  let last: Verdict | Unchecked = DONE;
  for (const [index, part] of parts.entries()) {
    const { frame } = place as KeyPlace;
    const rest = plural([...parts.slice(index).join('')].length, 'key');
    const key = KEYS_IN_TEXT[part];
    // Once keys have been withheld, the focus is not where the rest of the text expects it.
    const wasStopped = 'is' in last && !holdsUp(last);
    verdict = worseOf(verdict, await checkText(action, last, { atOnce: true }));
    last = DONE;
    if ((verdict.is === 'short' || verdict.is === 'unverified') && (key === 'Enter' || wasStopped))
      return {
        frame,
        last,
        verdict: { ...verdict, why: `${verdict.why} It stopped before the ${key ?? 'rest'}, with ${rest} to go.` },
      };
    // A Tab or an Enter can take the focus to a password field, or into a frame on which the policy must rule.
    if (KEYS_IN_TEXT[parts[index - 1] ?? '']) place = await placeOfFocus(action.context);
    // The rest of the text was not meant for a page that the Enter has led to.
    if (!place || top.doc !== doc) {
      const [code, what] =
        top.doc === doc
          ? (['dialog_open', 'A dialog opened'] as const)
          : (['stale_ref', 'The page was replaced'] as const);
      return {
        frame,
        last,
        verdict: fellShort(
          `${what} with ${rest} still to type. The keys before those were typed. Read the page.`,
          code,
        ),
      };
    }
    // A date that is typed part by part has no value until its last.
    const isPartOfDate = place.field?.takes === 'date' && parts.includes('\t');
    if (key) last = await pressAmongText(action, place.frame, key, index < parts.length - 1);
    else if (!isPartOfDate) last = await typeInto(action, place, part);
    else
      last =
        stopping(await sendKeys(place.frame, place.field, [...part]), part.length) ??
        (index === parts.length - 1 ? { frame: place.frame, text: '' } : DONE);
  }
  return { frame: (place as KeyPlace).frame, verdict, last };
}

function stopping(stopped: Stopped | undefined, total: number, earlier = 0): Verdict | undefined {
  return (
    stopped &&
    fellShort(`${stopped.why} Only ${earlier + stopped.passed} of ${total} keys were typed, and the rest withheld.`)
  );
}

/** In a field of one line these keys end the entry, and the page may take a moment to move the focus or to refuse the value. */
async function pressAmongText(action: Action, frame: Frame, key: string, isMoreToCome: boolean): Promise<Verdict> {
  // The page may have moved the focus by itself, and this key may send the form.
  const field = await noteFocusedPassword(frame);
  const leaves = key === 'Tab' && field?.isOneLine && field.takes === 'text';
  const typed = leaves ? (await readField(frame, field))?.value : undefined;
  const stopped = await sendKeys(frame, field, [key]);
  if (stopped) return fellShort(`${stopped.why} The ${key} was withheld.`);
  if (typed || (field?.isOneLine && isMoreToCome)) await action.watch.settle();
  const held = typed && field ? await readField(frame, field) : undefined;
  if (!field || !typed || !held || isKept(compareValues(typed, held.value, held.language))) return DONE;
  const value = field.isPassword ? 'another value' : quote(clip(held.value, 300));
  return noted(`The page changed ${nameOf(field)} to ${value} as the focus left it.`);
}

/** Undefined if the page has gone or opened a dialog. */
function placeOfFocus(context: TabContext): Promise<KeyPlace | undefined> {
  return unlessInterrupted(focusedFrame(context).then(async (frame) => ({ frame, field: await frame.seen.focused() })));
}

export async function typeInto(action: Action, { frame, field }: KeyPlace, text: string): Promise<Verdict | Unchecked> {
  if (field?.isPassword) action.context.scope.noteTyping(text, true);
  // Typed, the year would go into whichever part comes first.
  if (field?.takes === 'date' && /^\d{4}-\d\d/.test(text)) {
    await frame.seen.setValue(field, text);
    return (await readField(frame, field))?.value === text ? DONE : fellShort('The page did not keep that date.');
  }
  // WebKit's own date field goes on to its next part only at a separator.
  if (field?.takes === 'date') await frame.seen.scriptKeys([...text], [], { meant: field });
  const stopped = field?.takes === 'date' ? undefined : await sendInPace(action, { frame, field }, [...text]);
  if (stopped) return stopped;
  if (!field) return noted('No element had the focus, so the keys went to the page itself.');
  return field.takes === 'keys' ? noted(`The keys went to ${nameOf(field)}, which holds no text.`) : { frame, text };
}

/** A page moves the focus on from a full box a moment after its last key, and keys that come sooner are lost. */
async function sendInPace(action: Action, start: KeyPlace, keys: string[]): Promise<Verdict | undefined> {
  const total = keys.length;
  let { frame, field } = start;
  for (let size = field?.room; ; ) {
    const earlier = total - keys.length;
    const stopped = await sendKeys(frame, field, keys.splice(0, size === undefined ? keys.length : Math.max(size, 1)));
    if (stopped) return stopping(stopped, total, earlier);
    if (keys.length === 0)
      return frame.doc === start.frame.doc ? undefined : unverified('The page moved the focus to another frame.');
    await action.watch.settle();
    const next = await placeOfFocus(action.context);
    const typed = `Only ${total - keys.length} of ${total} keys were typed.`;
    if (action.watch.isNewDocument) return fellShort(`${typed} The page was replaced. Read it.`, 'stale_ref');
    if (!next) return fellShort(`${typed} A dialog opened.`, 'dialog_open');
    if (next.field?.room === undefined)
      return fellShort(
        `${typed} The field is full, and the focus went on to ${next.field ? nameOf(next.field) : 'the page'}.`,
      );
    const isFullAndStays = next.field.ref === field?.ref && next.field.room === 0;
    ({ frame, field } = next);
    if (field?.isPassword) action.context.scope.noteTyping(keys.join(''), true);
    size = isFullAndStays ? undefined : field?.room;
  }
}

/** `atOnce`: more keys follow, so the page gets its time only if the text is not there yet. */
export async function checkText(action: Action, typed: Verdict | Unchecked, { atOnce = false } = {}): Promise<Verdict> {
  if ('is' in typed) return typed;
  const check = (isFinal: boolean) => unlessInterrupted(typed.frame.seen.checkTyping(typed.text, isFinal));
  if (atOnce && (await check(false))?.is === 'there') return DONE;
  if (atOnce) await action.watch.settle();
  const result = await check(true);
  if (!result) return cutOff(action, 'the text');
  if (result.is === 'there') return DONE;
  if (result.is === 'gone') return unverified('The text was sent once, and the field then left the page.');
  if (!('field' in result)) return fellShort('The input arrived, but the value of the field did not change. Try fill.');
  const holds = `${result.field} holds ${result.holds === undefined ? 'another value' : quote(String(result.holds))}`;
  return result.is === 'unclear'
    ? unverified(`${holds}, which may mean something else.`)
    : fellShort(`Not every character is there: ${holds}.`);
}
