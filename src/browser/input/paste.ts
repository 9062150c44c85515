/** Pasting, with data that never touches the owner's clipboard. */

import { hasCode } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import { compareValues, isKept } from '../../common/values.ts';
import type { Target } from '../../protocol/page/places.ts';
import { fellShort, noted, unverified, type Verdict } from '../core/findings.ts';
import { Retry } from '../core/locate.ts';
import { type Action, cutOff } from './action.ts';
import { aimAt } from './aim.ts';
import { type KeyPlace, noteFocusedPassword, placeForKeys, readField, withFocusRights } from './keyboard.ts';
import { checkText } from './typing.ts';

export function paste(
  action: Action,
  { text, html, selector }: { text: string; html?: string | undefined; selector?: string | undefined },
): Promise<Verdict> {
  const noteAs = (isPassword: boolean) => {
    for (const each of html === undefined ? [text] : [text, html]) action.context.scope.noteTyping(each, isPassword);
  };
  return action.run({
    prepare: () => focusOn(action, selector),
    question: () => ({ isFinal: true, isPatient: true }),
    async commit({ frame, field, unfocused }) {
      if (field?.isPassword) noteAs(true);
      const target = unfocused ?? (field ? { ref: field.ref, like: field.like } : null);
      const outcome = await frame.seen.paste(target, { text, html, needsFocus: field !== undefined });
      return outcome === 'moved'
        ? new Retry({ problem: 'the page keeps moving the focus away from the element' })
        : outcome;
    },
    async verify({ frame, field }, outcome) {
      if (!field?.isPassword && !(await noteFocusedPassword(frame))?.isPassword) noteAs(false);
      if (!outcome) return cutOff(action, 'the paste');
      if (outcome === 'blocked')
        return fellShort('The page stopped the paste without reading it. Try type_text or fill.');
      if (outcome === 'ignored')
        return fellShort('The page did not take it, and no field had the focus. Name a field.');
      if (outcome === 'diverted')
        return noted("The page's own handler moved the focus, so the text went to another field.");
      if (outcome === 'inserted' && text) return checkText(action, { frame, text });
      const held = field?.isOneLine && !field.isPassword ? await readField(frame, field) : undefined;
      const row = held?.row;
      if (
        held?.value &&
        !row &&
        !held.value.includes(text.trim()) &&
        !isKept(compareValues(text, held.value, held.language))
      )
        return unverified(`The page took the data itself, and the field holds ${quote(clip(held.value, 300))}.`);
      if (row && !isKept(compareValues(text.replace(/[\s-]/g, ''), row)))
        return fellShort(`The boxes hold ${quote(clip(row, 300))}.`);
      return { is: 'done', ifNothingChanged: 'The page read the data, and shows nothing of it.' };
    },
  });
}

/** A grid or a canvas may listen for a paste and take no focus. It is then given as `unfocused`. */
async function focusOn(
  action: Action,
  selector: string | undefined,
): Promise<(KeyPlace & { unfocused?: Target }) | Retry> {
  if (selector === undefined) return placeForKeys(action, undefined, false);
  const aimed = await aimAt(action, selector);
  if (aimed instanceof Retry) return aimed;
  const { frame, ref } = aimed;
  try {
    const field = await withFocusRights(frame, () => frame.seen.focus({ ref }, true));
    // An editor may take in the new caret only after a while.
    await action.watch.settle();
    return { frame, field };
  } catch (error) {
    if (!hasCode(error, 'not_actionable')) throw error;
    return { frame, field: undefined, unfocused: { ref } };
  }
}
