/** Putting the focus and the caret where keys should go. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { FocusedElement } from '../../protocol/page/input.ts';
import { nextTask } from '../clock.ts';
import { likenessOf } from '../dom/likeness.ts';
import { isPassword } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refAndLabel } from '../dom/refs.ts';
import { focusedElement, isFrame, isWithin } from '../dom/tree.ts';
import { now, onWindow } from '../natives.ts';
import { isCodeEditor, sendEndKey } from './editors.ts';
import { fieldBehind, isNativeField, roomIn, type TextField, takesText } from './field-kinds.ts';
import { isDateField } from './script-keys/engine-defaults.ts';
import { holdsAgentsSelection } from './text-selection.ts';

const MIN_MASK_BLANKS = 4;

let lastMove: { to: EventTarget | undefined; at: number } | undefined;

export function trackFocus(): void {
  onWindow(['focusin'], (event) => {
    const [to] = event.composedPath();
    // The event comes again whenever the window gets the focus back.
    if (to !== lastMove?.to) lastMove = { to, at: now() };
  });
  lastMove = { to: focusedElement(), at: 0 };
}

export const focused: PageApi['focused'] = () => describeHolder(focusedElement());

function describeHolder(element: Element | undefined): FocusedElement | undefined {
  if (!element || isFrame(element)) return undefined;
  return {
    ...refAndLabel(element),
    like: likenessOf(element),
    isPassword: isPassword(element),
    takes: inputTakenBy(element),
    isOneLine: element instanceof HTMLInputElement,
    focusedMs: lastMove?.to === element && lastMove.at > 0 ? now() - lastMove.at : undefined,
    room: roomIn(element),
  };
}

export function holdsFocusedElement(): boolean {
  const element = focusedElement();
  return element !== undefined && !isFrame(element);
}

function inputTakenBy(element: Element): FocusedElement['takes'] {
  if (isCodeEditor(element)) return 'code';
  if (takesText(element)) return 'text';
  return isDateField(element) ? 'date' : element instanceof HTMLSelectElement ? 'choice' : 'keys';
}

export async function focus(
  ...[target, caretAtEnd]: Parameters<PageApi['focus']>
): Promise<FocusedElement | undefined> {
  const given = resolveTarget(target);
  const field = fieldBehind(given);
  const element = (
    (given as HTMLElement).tabIndex >= 0 && !(field && isCodeEditor(field)) ? given : (field ?? given)
  ) as HTMLElement;
  const keepsSelection = holdsAgentsSelection(element);
  element.focus({ preventScroll: true });
  if (!isWithin(focusedElement(), element) && element !== document.body) {
    throw new ToolError('not_actionable', `${labelWithRef(given)} does not take the focus. Click it, or name a field.`);
  }
  const holder = focusedElement();
  if (caretAtEnd && !keepsSelection) await moveCaretToEnd(element);
  return describeHolder(holder);
}

async function moveCaretToEnd(element: HTMLElement): Promise<void> {
  if (isCodeEditor(element) && sendEndKey(element)) return;
  if (isNativeField(element)) {
    const blank = firstBlankOfMask(element);
    if (blank !== undefined) element.setSelectionRange(blank, blank);
    // Unlike setSelectionRange, this works in email and number fields too.
    else getSelection()?.modify('move', 'forward', 'documentboundary');
  } else if (element.isContentEditable) {
    getSelection()?.setBaseAndExtent(element, 0, element, 0);
    getSelection()?.modify('move', 'forward', 'documentboundary');
    // Editors learn of the new selection from an event.
    await nextTask();
  }
}

/** A mask that shows `12__ ____` takes no keys behind its last blank. */
function firstBlankOfMask({ value, selectionStart, selectionEnd }: TextField): number | undefined {
  const blank = value.indexOf('_');
  if (blank < 0 || selectionEnd === null || /[\p{L}\p{N}]/u.test(value.slice(blank))) return undefined;
  // Ordinary text can end in underscores too. A mask has put the caret there, or shows many blanks and no letters.
  const hasCaret = selectionStart === blank && selectionEnd === blank;
  return hasCaret || (value.split('_').length > MIN_MASK_BLANKS && !/\p{L}/u.test(value)) ? blank : undefined;
}
