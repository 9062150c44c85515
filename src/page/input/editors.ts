/** Editors keep a model of their own, and the DOM only shows it. So text must come by the events that they listen to. */

import type { PageApi } from '../../protocol/page/api.ts';
import type { Target } from '../../protocol/page/places.ts';
import { nextTask } from '../clock.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { findTarget } from '../dom/query.ts';
import { focusedElement } from '../dom/tree.ts';
import { listen } from '../natives.ts';
import { sendClipboardEvent } from './clipboard-events.ts';
import { hasFocus } from './key-guard.ts';
import { hasManyLines, insertLines } from './long-text.ts';
import { isMac } from './script-keys/layout.ts';
import { keyEvent } from './script-keys/stroke.ts';

const MAX_TYPED_LINES = 200;

export function isCodeEditor(editor: Element): boolean {
  const isEditable = (editor as HTMLElement).isContentEditable;
  return isEditable ? /\bmonospace\b/.test(getComputedStyle(editor).fontFamily) : shellOf(editor) !== undefined;
}

/** The end of a long document may not be drawn, so only the editor can go there. True if it did. */
export function sendEndKey(editor: Element): boolean {
  const [key, modifier] = isMac() ? (['ArrowDown', 'meta'] as const) : (['End', 'ctrl'] as const);
  const stroke = { key, held: [modifier], isOwners: false };
  const wasTaken = !editor.dispatchEvent(keyEvent('keydown', stroke, false));
  editor.dispatchEvent(keyEvent('keyup', stroke, false));
  return wasTaken;
}

export async function replaceSelection(given: string, meant?: Target): Promise<boolean> {
  const text = given.replace(/\r\n?/g, '\n');
  // Editors learn of a new selection, and of what was typed, from events that come a moment later.
  await nextTask();
  const editor = focusedElement();
  const holder = meant && findTarget(meant);
  if (meant && !(holder && hasFocus(holder))) return false;
  // Code editors close the brackets of typed text, and WebKit lays out the page again for each typed line.
  // Other text is typed, since rich editors drop the empty lines of a paste.
  const isLong = hasManyLines(text, MAX_TYPED_LINES);
  if (!editor || !text) document.execCommand('delete');
  else if (!((isCodeEditor(editor) || isLong) && sendPaste(editor, text))) {
    if (!(editor as HTMLElement).isContentEditable) insertText(text);
    else if (!(await offerAsTextInput(editor, text))) insertText(text);
  }
  await nextTask();
  return true;
}

/** As the browser does for a paste that the page leaves to it. */
export function insertText(text: string): void {
  if (hasManyLines(text, MAX_TYPED_LINES) && (focusedElement() as HTMLElement | undefined)?.isContentEditable)
    insertLines(text);
  else document.execCommand('insertText', false, text);
}

function sendPaste(editor: Element, text: string): boolean {
  return sendClipboardEvent(editor, 'paste', { 'text/plain': text }).wasPrevented;
}

/**
 * Editors built on React hear of text only by `textInput`, which `execCommand` leaves out, and break if the DOM changes
 * without it. Each event is for one line, so further lines are pasted. False if the editor left the text to the browser.
 */
async function offerAsTextInput(editor: Element, text: string): Promise<boolean> {
  const firstLine = text.split('\n', 1).join('');
  const event = document.createEvent('TextEvent');
  event.initTextEvent('textInput', true, true, window, firstLine || '\n');
  let wasTaken = true;
  const done = new AbortController();
  const keepFromBrowser = () => {
    wasTaken = event.defaultPrevented;
    event.preventDefault();
  };
  listen(window, 'textInput', keepFromBrowser, { signal: done.signal });
  editor.dispatchEvent(event);
  done.abort();
  const rest = text.slice(event.data.length);
  if (!wasTaken || !rest) return wasTaken;
  await nextTask();
  if (!sendPaste(focusedElement() ?? editor, rest)) insertText(rest);
  return true;
}

export const copySelection: PageApi['copySelection'] = () => {
  const editor = focusedElement();
  if (!editor) return undefined;
  const { data } = sendClipboardEvent(editor, 'copy', {});
  // CodeMirror 5 puts the text into its textarea instead, for the browser to copy.
  const left = editor instanceof HTMLTextAreaElement && editor.value.slice(editor.selectionStart, editor.selectionEnd);
  return data.getData('text/plain') || left || undefined;
};
