import type { PageApi } from '../../protocol/page/api.ts';
import { nextTask } from '../clock.ts';
import { findTarget } from '../dom/query.ts';
import { focusedElement } from '../dom/tree.ts';
import { sendClipboardEvent } from './clipboard-events.ts';
import { insertText } from './editors.ts';
import { takesText } from './field-kinds.ts';
import { hasFocus } from './key-guard.ts';
import { hasManyLines, typeAtOnce } from './long-text.ts';
import { noteTextFor } from './typed-text.ts';

export async function paste(
  ...[target, { text, html, needsFocus }]: Parameters<PageApi['paste']>
): Promise<ReturnType<PageApi['paste']>> {
  // Editors learn of a new selection from an event.
  await nextTask();
  const element = target ? findTarget(target) : document.body;
  if (!element || (needsFocus && !hasFocus(element))) return 'moved';
  const content = { 'text/plain': text, ...(html !== undefined && { 'text/html': html }) };
  const { wasPrevented, wasRead } = sendClipboardEvent(element, 'paste', content);
  if (wasPrevented) return wasRead() ? 'taken' : 'blocked';
  // A handler may have moved the focus to a field of its own, to catch the text there.
  const field = focusedElement();
  if (!field || !takesText(field) || (target && !needsFocus && field !== element))
    return wasRead() ? 'taken' : 'ignored';
  noteTextFor(field);
  const isWholeValue =
    field instanceof HTMLTextAreaElement && field.selectionEnd - field.selectionStart === field.value.length;
  if (isWholeValue && hasManyLines(text)) typeAtOnce(field, text);
  else if (text) insertText(text.replace(/\r\n?/g, '\n'));
  return field === element ? 'inserted' : 'diverted';
}
