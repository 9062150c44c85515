/** Real key input, checked on arrival. */

import { hasCode, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { FieldState, FocusedElement, Modifier } from '../../protocol/page/input.ts';
import type { Target } from '../../protocol/page/places.ts';
import { DONE, fellShort, type Verdict } from '../core/findings.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { DialogOpen, ifReadable, isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { findFirst, nameOf, Retry } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type Action, cutOff, demandDestinations } from './action.ts';
import { aimAt } from './aim.ts';
import { withCommandChord } from './command-chords.ts';
import { refuseToCarrySecret, takesText } from './copy-guard.ts';
import type { Chord } from './key-chords.ts';
import { arrivalIn, remarkOnScriptInput, sendRealKeys } from './sending.ts';

/** Keys per command, so that long text leaves other tabs their turns. */
const KEYS_PER_COMMAND = 25;

/** Where keys go. */
export interface KeyPlace {
  frame: Frame;
  field: FocusedElement | undefined;
}

/** Keys that were not all given. */
export interface Stopped {
  passed: number;
  why: string;
}

/** The key that copies, pastes and selects all on the machine that runs the browser. */
export function shortcutModifier(context: TabContext): Modifier {
  return context.profile.backend?.isOnMac ? 'meta' : 'ctrl';
}

export function selectAll(frame: Frame, meant: Target): Promise<Stopped | undefined> {
  return sendKeys(frame, meant, ['a'], [shortcutModifier(frame.context)]);
}

export function pressChord(
  action: Action,
  chord: Chord,
  selector: string | undefined,
  asWritten: string,
): Promise<Verdict> {
  const { context } = action;
  const { remarks, noteTyping } = context.scope;
  return action.run({
    async prepare() {
      const place = await placeForKeys(action, selector, false);
      if (!(place instanceof Retry) && takesText(chord)) await refuseToCarrySecret(place.frame);
      return place;
    },
    async commit({ frame, field }) {
      if (!field?.isPassword || chord.key.length > 2) noteTyping(asWritten, false);
      return (await sendKeys(frame, field, [chord.key], chord.modifiers)) ?? true;
    },
    async verify({ frame, field }, sent) {
      if (sent !== true) return sent ? fellShort(`${sent.why} The key was withheld.`) : cutOff(action, 'the key');
      const after = await noteFocusedPassword(frame);
      if (after && after.ref !== field?.ref) remarks.push(`focus: ${nameOf(after)}`);
      if (chord.modifiers.includes('meta') && /^[cvxz]$/i.test(chord.key) && shortcutModifier(context) !== 'meta')
        remarks.push('In this browser the editing shortcuts take Control, not Meta.');
      return DONE;
    },
  });
}

/** Gives the focused element. A password there may have come in pieces, or the page may have moved the focus to it. */
export async function noteFocusedPassword(frame: Frame): Promise<FocusedElement | undefined> {
  const field = await unlessInterrupted(ifReadable(frame.seen.focused()));
  const value = field?.isPassword ? (await readField(frame, field))?.value : undefined;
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
  const { frame, ref } = await findFirst(context, selector);
  return !(await frame.seen.field({ ref }, text)).isPassword;
}

/** The page script withholds those that would reach anything but `meant`. Undefined if all went in. */
export async function sendKeys(
  frame: Frame,
  meant: Target | undefined,
  keys: string[],
  modifiers: Modifier[] = [],
): Promise<Stopped | undefined> {
  const { context } = frame;
  const dismissesDialogs = keys.length > 1 && context.profile.traits.stallsOnDialogsAmongKeys === true;
  const target = meant ? { ref: meant.ref, like: meant.like } : null;
  for (let sent = 0; sent < keys.length; sent += KEYS_PER_COMMAND) {
    const refusal = await frame.seen
      .expectKeys(target, dismissesDialogs)
      .catch((error) => (isInterruption(error) ? error : Promise.reject(error)));
    if (refusal)
      return { passed: sent, why: refusal instanceof DialogOpen ? 'A dialog opened.' : 'The page was replaced.' };
    if (frame.isLeaving && frame.windowState !== 'hidden') {
      await unlessInterrupted(frame.seen.expectOwnersInput());
      return { passed: sent, why: 'The page began to load another.' };
    }
    const real = await withCommandChord(frame, modifiers, async () => {
      await sendRealKeys(frame, keys.slice(sent, sent + KEYS_PER_COMMAND), modifiers);
      return arrivalIn(frame);
    });
    const byScript = real.delivery === 'nothing';
    if (byScript) remarkOnScriptInput(context);
    const { stray } = byScript ? await frame.seen.scriptKeys(keys.slice(sent), modifiers, { meant: target }) : real;
    const why = stray?.focus
      ? `The page moved the focus to ${clip(String(stray.focus), 300)}.`
      : 'The field lost the focus, or left the page.';
    if (stray) return { passed: sent + Number(stray.passed), why };
    if (byScript) break;
  }
  return undefined;
}

/** A `prepare`: puts the focus on the element, or else finds where it is. */
export async function placeForKeys(
  action: Action,
  selector: string | undefined,
  caretAtEnd: boolean,
): Promise<KeyPlace | Retry> {
  if (selector === undefined) {
    const frame = await findFocusedFrame(action.context);
    const retry = await action.confirm(frame, 'blind');
    if (retry) return retry;

    const field = await frame.seen.focused();
    if (field && action.isNews(field.focusedMs))
      throw new ToolError(
        'stale_ref',
        `The focus has moved to ${nameOf(field)} since your last call, so nothing was sent. Name the element, or send the call again.`,
      );
    return { frame, field };
  }
  const aimed = await aimAt(action, selector);
  if (aimed instanceof Retry) return aimed;
  const { frame, ref } = aimed;
  return { frame, field: await withFocusRights(frame, () => frame.seen.focus({ ref }, caretAtEnd)) };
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
  await demandDestinations(frame, null);
  return frame;
}

async function findFocusedFrame(context: TabContext): Promise<Frame> {
  let holder: Frame | undefined;
  await eachFrame(context.top, async (frame) => {
    if (holder) return [];
    if (await frame.current.holdsFocusedElement()) holder = frame;
    return holder ? [] : frame.seen.frames();
  });
  return holder ?? context.top;
}

/** Undefined if the field or its page has gone. */
export async function readField(frame: Frame, { ref, like }: Target): Promise<FieldState | undefined> {
  return (await unlessInterrupted(ifReadable(frame.seen.readFields([{ ref, like }]))))?.[0] ?? undefined;
}
