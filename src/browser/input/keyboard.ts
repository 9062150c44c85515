/** Real key input, checked on arrival. */
import { ToolError } from '../../common/errors.ts';
import type { Modifier } from '../../protocol/page/api.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { findFirst, waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn, watchOf } from '../observe/action-watch.ts';
import { takeAim } from './aim.ts';
import { type Chord, isTypable } from './key-chords.ts';
import { remarkOnScriptInput } from './real-input.ts';
import { sendRealKeys, waitForArrival } from './sending.ts';

/** Keys per command, so that long text leaves other tabs their turns. */
const KEYS_PER_COMMAND = 25;
const KEYS_IN_TEXT: Record<string, string | undefined> = { '\n': 'Enter', '\t': 'Tab' };

/** The key that copies, pastes and selects all on the machine that runs the browser. */
export function shortcutModifier(context: TabContext): Modifier {
  return context.profile.backend?.isOnMac ? 'meta' : 'ctrl';
}

export async function typeText(context: TabContext, text: string, selector: string | undefined): Promise<void> {
  const frame = await frameForKeys(context, selector, true);
  const field = await frame.seen.focused();
  if (!field) {
    context.scope.remarks.push('No element had the focus, so the keys went to the page itself.');
  }
  const keys = [...text.replace(/\r\n?/g, '\n')].map((character) => KEYS_IN_TEXT[character] ?? character);
  if (!keys.every(isTypable)) {
    throw new ToolError(
      'invalid_argument',
      'The text holds a control character that no key types. Use fill or press_key.',
    );
  }
  const [, ...later] = text.split(/[\t\r\n]/);
  const topDocument = context.top.doc;
  const before = field?.takesText ? await frame.seen.readValue(field) : undefined;

  // A Tab or an Enter can take the focus to a password field, or into a frame on which the policy must rule.
  let [receiver, target] = [frame, field];
  while (keys.length > 0) {
    const part = keys.splice(0, keys.findIndex(movesFocus) + 1 || keys.length);
    if (target?.isPassword) context.scope.noteTyping(part.filter((key) => !movesFocus(key)).join(''), true);
    // The page may move the focus by itself, and the last key may send the form.
    const lastKey = !target?.isPassword && part.length > 1 && movesFocus(part.at(-1) ?? '') ? part.splice(-1) : [];
    await sendKeys(receiver, part, []);
    if (lastKey.length > 0) await noteFocusedPassword(receiver).then(() => sendKeys(receiver, lastKey, []));
    if (keys.length === 0) break;
    const next = await focusedFrame(context);
    // The rest of the text was not meant for a page that the Enter has led to.
    if (next.path.length === 0 && next.doc !== topDocument)
      throw new ToolError('stale_ref', `The page was replaced with ${keys.length} keys still to type. Read it.`);
    [receiver, target] = [next, await next.seen.focused()];
  }
  const last = await noteFocusedPassword(receiver);
  const hasStayed = last ? last.ref === field?.ref : later.length > 0;
  if (field && !field.isPassword && hasStayed && !later.some(Boolean)) context.scope.noteTyping(text, false);

  if (!field || before === undefined || later.length > 0 || text === '') return;
  await watchOf(context)?.settle();
  const after = await frame.seen.readValue(field).catch(() => undefined);
  if (after === before)
    context.scope.remarks.push('The keys arrived, but the value of the field did not change. Try fill.');
}

export async function pressChord(
  context: TabContext,
  chord: Chord,
  selector: string | undefined,
  asWritten: string,
): Promise<void> {
  const frame = await frameForKeys(context, selector, false);
  const before = await frame.seen.focused();
  if (!before?.isPassword || chord.key.length > 2) context.scope.noteTyping(asWritten, false);
  await sendKeys(frame, [chord.key], chord.modifiers);
  const after = await noteFocusedPassword(frame);
  if (after && after.ref !== before?.ref) context.scope.remarks.push(`focus: ${after.label} [e${after.ref}]`);
  if (chord.modifiers.includes('meta') && /^[cvxz]$/i.test(chord.key) && shortcutModifier(context) !== 'meta') {
    context.scope.remarks.push('In this browser the editing shortcuts take Control, not Meta.');
  }
}

const movesFocus = (key: string) => key === 'Tab' || key === 'Enter';

/** Gives the focused element. A password there may have come in pieces, or the page may have moved the focus to it. */
async function noteFocusedPassword(frame: Frame) {
  const field = await unlessInterrupted(frame.seen.focused());
  const value = field?.isPassword ? await unlessInterrupted(frame.seen.readValue(field)) : undefined;
  if (value) frame.context.scope.noteTyping(value, true, `field e${field?.ref}`);
  return field;
}

/** For an approval, before any key is sent: whether the text would go to one field that is no password field. */
export async function goesToPlainField(
  context: TabContext,
  selector: string | undefined,
  text: string,
): Promise<boolean> {
  if (selector === undefined) return (await (await findFocusedFrame(context)).seen.focused())?.isPassword !== true;
  const { frame, target } = await findFirst(context, selector);
  return !(await frame.seen.field(target, text)).isPassword;
}

export async function sendKeys(frame: Frame, keys: string[], modifiers: Modifier[]): Promise<void> {
  const { context } = frame;
  for (let sent = 0; sent < keys.length; sent += KEYS_PER_COMMAND) {
    await frame.seen.expectInput('keys').catch((error) => {
      if (sent === 0 || !isInterruption(error)) throw error;
      throw new ToolError(error.code, `Only ${sent} of ${keys.length} keys were typed. ${error.message}`);
    });
    await sendRealKeys(frame, keys.slice(sent, sent + KEYS_PER_COMMAND), modifiers);
    if ((await waitForArrival(frame)) !== 'nothing') continue;
    await unlessInterrupted(frame.seen.scriptKeys(keys.slice(sent), modifiers));
    remarkOnScriptInput(context);
    return;
  }
}

async function frameForKeys(context: TabContext, selector: string | undefined, caretAtEnd: boolean): Promise<Frame> {
  if (selector === undefined) {
    const frame = await focusedFrame(context);
    await startWatchIn(frame);
    return frame;
  }
  const { frame, target } = await waitForElement(context, selector, (element) => takeAim(element));
  await frame.seen.focus(target, caretAtEnd);
  return frame;
}

/** The frame that holds the focused element, or else the top document, once the policy lets keys go there. */
export async function focusedFrame(context: TabContext): Promise<Frame> {
  const frame = await findFocusedFrame(context);
  await context.scope.policy.demandToAct(frame.site);
  return frame;
}

async function findFocusedFrame(context: TabContext): Promise<Frame> {
  let holder: Frame | undefined;
  await eachFrame(context.top, async (frame) => {
    if (!holder && (await frame.current.holdsFocusedElement())) holder = frame;
    return holder ? [] : frame.seen.frames();
  });
  return holder ?? context.top;
}
