/** Real key input, checked on arrival. */
import { hasCode, ToolError } from '../../common/errors.ts';
import type { Modifier } from '../../protocol/page/api.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { findFirst, waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { takeAim } from './aim.ts';
import type { Chord } from './key-chords.ts';
import { remarkOnScriptInput } from './real-input.ts';
import { sendRealKeys, waitForArrival } from './sending.ts';
import { DONE, type Verdict } from './verdict.ts';

/** Keys per command, so that long text leaves other tabs their turns. */
const KEYS_PER_COMMAND = 25;

/** The key that copies, pastes and selects all on the machine that runs the browser. */
export function shortcutModifier(context: TabContext): Modifier {
  return context.profile.backend?.isOnMac ? 'meta' : 'ctrl';
}

export function selectAll(frame: Frame): Promise<void> {
  return sendKeys(frame, ['a'], [shortcutModifier(frame.context)]);
}

export async function pressChord(
  context: TabContext,
  chord: Chord,
  selector: string | undefined,
  asWritten: string,
): Promise<Verdict> {
  const frame = await frameForKeys(context, selector, false);
  const before = await frame.seen.focused();
  if (!before?.isPassword || chord.key.length > 2) context.scope.noteTyping(asWritten, false);
  await sendKeys(frame, [chord.key], chord.modifiers);
  const after = await noteFocusedPassword(frame);
  if (after && after.ref !== before?.ref) context.scope.remarks.push(`focus: ${after.label} [e${after.ref}]`);
  if (chord.modifiers.includes('meta') && /^[cvxz]$/i.test(chord.key) && shortcutModifier(context) !== 'meta') {
    context.scope.remarks.push('In this browser the editing shortcuts take Control, not Meta.');
  }
  return DONE;
}

/** Gives the focused element. A password there may have come in pieces, or the page may have moved the focus to it. */
export async function noteFocusedPassword(frame: Frame) {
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
  const dismissesDialogs = keys.length > 1 && context.profile.engine.traits.stallsOnDialogsAmongKeys === true;
  for (let sent = 0; sent < keys.length; sent += KEYS_PER_COMMAND) {
    await frame.seen.expectKeys(dismissesDialogs).catch((error) => {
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

export async function frameForKeys(
  context: TabContext,
  selector: string | undefined,
  caretAtEnd: boolean,
): Promise<Frame> {
  if (selector === undefined) {
    const frame = await focusedFrame(context);
    await startWatchIn(frame);
    return frame;
  }
  const { frame, target } = await waitForElement(context, selector, (element) => takeAim(element));
  frame.prefetch.focused();
  await withFocusRights(frame, () => frame.seen.focus(target, caretAtEnd));
  return frame;
}

/** WebKit lets a script in another site's frame move the focus only once that frame has had real input. */
export async function withFocusRights<Result>(frame: Frame, focus: () => Promise<Result>): Promise<Result> {
  try {
    return await focus();
  } catch (error) {
    if (!frame.parent || !hasCode(error, 'not_actionable')) throw error;
    await gainFocusRights(frame);
    return focus();
  }
}

export async function gainFocusRights(frame: Frame): Promise<void> {
  await frame.seen.expectGestureKey();
  await sendRealKeys(frame, ['Shift'], []);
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
    if (holder) return [];
    frame.prefetch.focused();
    if (await frame.current.holdsFocusedElement()) holder = frame;
    return holder ? [] : frame.seen.frames();
  });
  return holder ?? context.top;
}
