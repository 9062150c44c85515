/** Pasting, with data that never touches the owner's clipboard. */

import { hasCode } from '../../common/errors.ts';
import { contentOf } from '../../common/reformatting.ts';
import { clip, quote } from '../../common/text.ts';
import type { Target } from '../../protocol/page/api.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { watchOf } from '../observe/action-watch.ts';
import { takeAim } from './aim.ts';
import { frameForKeys, noteFocusedPassword, withFocusRights } from './keyboard.ts';
import { checkText } from './typing.ts';
import { fellShort, type Verdict } from './verdict.ts';

export async function paste(
  context: TabContext,
  { text, html, selector }: { text: string; html?: string | undefined; selector?: string | undefined },
): Promise<Verdict> {
  const { frame, unfocused } = await focusOn(context, selector);
  const field = unfocused ? undefined : await frame.seen.focused();
  // An editor may take in the new caret only after a while.
  if (selector !== undefined) await watchOf(context)?.settle();
  const noteAs = (isPassword: boolean) => {
    for (const each of html === undefined ? [text] : [text, html]) context.scope.noteTyping(each, isPassword);
  };
  if (field?.isPassword) noteAs(true);
  const outcome = await unlessInterrupted(frame.seen.paste(unfocused ?? null, text, html ?? null));
  if (!field?.isPassword && !(await noteFocusedPassword(frame))?.isPassword) noteAs(false);
  if (outcome === 'blocked') return fellShort('The page stopped the paste without reading it. Try type_text or fill.');
  if (outcome === 'ignored') return fellShort('The page did not take it, and no field had the focus. Name a field.');
  if (outcome === 'inserted' && field && text) return checkText(frame, text, field.ref);
  if (field?.room !== undefined && !field.isPassword) {
    const page = frame.pinned();
    await watchOf(context)?.settle();
    const row = await page.seen
      .readRow(field)
      .catch((error) => (hasCode(error, 'stale_ref', 'dialog_open') ? undefined : Promise.reject(error)));
    if (row && !contentOf(row).includes(contentOf(text))) return fellShort(`The boxes hold ${quote(clip(row, 300))}.`);
  }
  return { is: 'done', ifNothingChanged: 'The page read the data, and shows nothing of it.' };
}

/** A grid or a canvas may listen for a paste and take no focus. It is then given as `unfocused`. */
async function focusOn(
  context: TabContext,
  selector: string | undefined,
): Promise<{ frame: Frame; unfocused?: Target }> {
  if (selector === undefined) return { frame: await frameForKeys(context, undefined, false) };
  const { frame, target } = await waitForElement(context, selector, (element) => takeAim(element));
  try {
    await withFocusRights(frame, () => frame.seen.focus(target, true));
    return { frame };
  } catch (error) {
    if (!hasCode(error, 'not_actionable')) throw error;
    return { frame, unfocused: target };
  }
}
