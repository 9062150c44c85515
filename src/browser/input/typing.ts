/** Typing text key by key, and checking that every character is there. */

import { ToolError } from '../../common/errors.ts';
import { isReformatted } from '../../common/reformatting.ts';
import { clip, plural, quote } from '../../common/text.ts';
import type { FocusedElement, TypingResult } from '../../protocol/page/api.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { watchOf } from '../observe/action-watch.ts';
import { isTypable } from './key-chords.ts';
import { focusedFrame, frameForKeys, noteFocusedPassword, sendKeys } from './keyboard.ts';
import { readIfThere } from './read-back.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

const KEYS_IN_TEXT: Record<string, string | undefined> = { '\n': 'Enter', '\t': 'Tab' };
const CLOSED_OR_INDENTED = /[([{"'`]|\n/;

/** Where keys go. */
interface Place {
  frame: Frame;
  field: FocusedElement | undefined;
}

export async function typeText(context: TabContext, given: string, selector: string | undefined): Promise<Verdict> {
  const text = given.replace(/\r\n?/g, '\n');
  if (![...text].every((character) => KEYS_IN_TEXT[character] || isTypable(character))) {
    const problem = 'The text holds a control character that no key types. Use fill or press_key.';
    throw new ToolError('invalid_argument', problem);
  }
  const frame = await frameForKeys(context, selector, true);
  const start = { frame, field: await frame.seen.focused() };
  const { place, verdict } = await typeParts(start, text.split(/([\t\n])/).filter(Boolean));

  const last = await noteFocusedPassword(place.frame);
  const [, ...later] = text.split(/[\t\n]/);
  const hasStayed = last ? last.ref === start.field?.ref : later.length > 0;
  if (start.field && !start.field.isPassword && hasStayed && !later.some(Boolean))
    context.scope.noteTyping(given, false);
  if (verdict.is !== 'done' || start.field?.takes !== 'code' || !CLOSED_OR_INDENTED.test(text)) return verdict;
  return qualified('A code editor may indent lines and close brackets as they are typed. fill and paste are exact.');
}

/** Each part is a Tab, an Enter, or the text between them. No Enter follows a text that fell short, as it may send a form. */
async function typeParts(start: Place, parts: string[]): Promise<{ place: Place; verdict: Verdict }> {
  const topDocument = start.frame.context.top.doc;
  let place = start;
  let verdict = DONE;
  for (const [index, part] of parts.entries()) {
    const keysFrom = (first: number) => plural([...parts.slice(first).join('')].length, 'key');
    // A Tab or an Enter can take the focus to a password field, or into a frame on which the policy must rule.
    if (KEYS_IN_TEXT[parts[index - 1] ?? '']) place = await placeOfFocus(place.frame.context);
    // The rest of the text was not meant for a page that the Enter has led to.
    if (place.frame.context.top.doc !== topDocument)
      throw new ToolError('stale_ref', `The page was replaced with ${keysFrom(index)} still to type. Read it.`);
    const key = KEYS_IN_TEXT[part];
    if (key === 'Enter' && verdict.is === 'short')
      return {
        place,
        verdict: fellShort(`${verdict.why} It stopped before the Enter, with ${keysFrom(index)} to go.`),
      };
    if (key) {
      // The page may have moved the focus by itself, and this key may send the form.
      const field = await noteFocusedPassword(place.frame);
      const own = await pressAmongText({ frame: place.frame, field }, key, index < parts.length - 1);
      if (verdict.is === 'done') verdict = own;
      continue;
    }
    const isLast = index === parts.length - 1;
    // A date that is typed part by part has no value until its last.
    const isPartOfDate = place.field?.takes === 'date' && parts.includes('\t');
    if (isPartOfDate) await sendKeys(place.frame, [...part], []);
    const own = !isPartOfDate
      ? await typeInto(place, part, isLast)
      : isLast
        ? await checkText(place.frame, '', place.field?.ref ?? 0)
        : DONE;
    if (verdict.is === 'done' || (verdict.is === 'qualified' && own.is === 'short')) verdict = own;
  }
  return { place, verdict };
}

/** In a field of one line these keys end the entry, and the page may take a moment to move the focus or to refuse the value. */
async function pressAmongText({ frame, field }: Place, key: string, isMoreToCome: boolean): Promise<Verdict> {
  const leaves = key === 'Tab' && field?.isOneLine && field.takes === 'text';
  const typed = leaves ? await readIfThere(frame, { target: field }) : undefined;
  await sendKeys(frame, [key], []);
  if (typed || (field?.isOneLine && isMoreToCome)) await watchOf(frame.context)?.settle();
  const held = typed && field ? await readIfThere(frame, { target: field }) : undefined;
  if (!field || !typed || held === undefined || held === typed || isReformatted(typed, held)) return DONE;
  const value = field.isPassword ? 'another value' : quote(clip(held, 300));
  return qualified(`The page changed ${field.label} [e${field.ref}] to ${value} as the focus left it.`);
}

async function placeOfFocus(context: TabContext): Promise<Place> {
  const frame = await focusedFrame(context);
  return { frame, field: await frame.seen.focused() };
}

/** `isLast`: the page gets its time to change its mind. Otherwise it gets that only if the text is not there at once. */
export async function typeInto({ frame, field }: Place, text: string, isLast: boolean): Promise<Verdict> {
  const { context } = frame;
  if (field?.isPassword) context.scope.noteTyping(text, true);
  // Typed, the year would go into whichever part comes first.
  if (field?.takes === 'date' && /^\d{4}-\d\d/.test(text)) {
    await frame.seen.setValue(field, text);
    return (await frame.seen.readValue(field)) === text ? DONE : fellShort('The page did not keep that date.');
  }
  // WebKit's own date field goes on to its next part only at a separator.
  if (field?.takes === 'date') await frame.seen.scriptKeys([...text], []);
  else if ((await sendInPace({ frame, field }, [...text])).path.join() !== frame.path.join())
    return qualified('The page moved the focus to another frame, so the text was not checked.');
  if (!field) return qualified('No element had the focus, so the keys went to the page itself.');
  if (field.takes === 'keys') return qualified(`The keys went to ${field.label} [e${field.ref}], which holds no text.`);
  return checkText(frame, text, field.ref, isLast);
}

/** A page moves the focus on from a full box a moment after its last key, and keys that come sooner are lost. */
async function sendInPace(start: Place, keys: string[]): Promise<Frame> {
  const { context } = start.frame;
  const total = keys.length;
  let { frame, field } = start;
  for (let size = field?.room; ; ) {
    await sendKeys(frame, keys.splice(0, size === undefined ? keys.length : Math.max(size, 1)), []);
    if (keys.length === 0) return frame;
    await watchOf(context)?.settle();
    const { doc } = context.top;
    const next = await placeOfFocus(context).catch((error) => (isInterruption(error) ? error : Promise.reject(error)));
    if (next instanceof ToolError || watchOf(context)?.isNewDocument || context.top.doc !== doc) {
      const why = next instanceof ToolError ? next : new ToolError('stale_ref', 'The page was replaced. Read it.');
      throw new ToolError(why.code, `Only ${total - keys.length} of ${total} keys were typed. ${why.message}`);
    }
    const isFullAndStays = next.field?.ref === field?.ref && next.field?.room === 0;
    ({ frame, field } = next as Place);
    if (field?.isPassword) context.scope.noteTyping(keys.join(''), true);
    size = isFullAndStays ? undefined : field?.room;
  }
}

/** `meant` is the ref of the field that the text was for. */
export async function checkText(frame: Frame, text: string, meant: number, isLast = true): Promise<Verdict> {
  const check = (isFinal: boolean) => unlessInterrupted(frame.seen.checkTyping(text, meant, isFinal));
  if (!isLast) frame.prefetch.focused();
  const atOnce = isLast ? undefined : await check(false);
  if (atOnce && /there|elsewhere/.test(atOnce.is)) return verdictOn(atOnce);
  await watchOf(frame.context)?.settle();
  // A page that leaves or opens a dialog can't be asked, and has clearly reacted.
  return verdictOn((await check(true)) ?? { is: 'there' });
}

function verdictOn(result: TypingResult): Verdict {
  if (result.is === 'there') return DONE;
  if (result.is === 'elsewhere') return qualified(`The page moved the focus, so the text went to ${result.field}.`);
  if (result.is === 'unchanged')
    return fellShort('The input arrived, but the value of the field did not change. Try fill.');
  const holds = result.holds === undefined ? 'another value' : quote(String(result.holds));
  return fellShort(`Not every character is there: ${result.field} holds ${holds}.`);
}
