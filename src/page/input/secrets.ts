/** Entering a stored secret. A script's input stays in this document, while a real key goes wherever the focus is. */

import type { PageApi } from '../../protocol/page/api.ts';
import type { Target } from '../../protocol/page/places.ts';
import { nextTask } from '../clock.ts';
import { concealField, isPassword } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { focusedElement } from '../dom/tree.ts';
import { isNativeField, rowOfBoxes, type TextField } from './field-kinds.ts';
import { typeOver } from './fields.ts';
import { focus } from './focus.ts';
import { scriptKeys } from './script-keys/index.ts';

const MAX_CARRIED_CHARS = 2_000_000;

export const takesSecret: PageApi['takesSecret'] = (target) => isNativeField(resolveTarget(target));

export async function focusForSecret(target: Target, caretAtEnd: boolean): Promise<boolean> {
  const field = resolveTarget(target);
  const hadFocus = focusedElement() === field;
  await focus(target, caretAtEnd);
  if (!hadFocus) await nextTask();
  return focusedElement() === field;
}

export const insertSecret: PageApi['insertSecret'] = (target, text) => {
  const field = concealed(target);
  return focusedElement() === field ? typeOver(field, text) : 'moved';
};

export async function typeSecret(target: Target, keys: string[], replaces: boolean): Promise<number> {
  const field = concealed(target);
  if (replaces && focusedElement() === field) field.select();
  for (const [index, key] of keys.entries()) {
    if (focusedElement() !== field || (await scriptKeys([key], [], { meant: target })).stray) return index;
  }
  return keys.length;
}

export const carriedText: PageApi['carriedText'] = (source, wantsText) => {
  const element = source ? resolveTarget(source) : focusedElement();
  const field = element && isNativeField(element) ? element : undefined;
  const selection = getSelection();
  // The text around a selection counts, or a secret could be taken a few letters at a time.
  const selected = selection?.type === 'Range' && !field ? selection.getRangeAt(0).commonAncestorContainer : undefined;
  const textOf = (node: Node | undefined) => (node instanceof HTMLElement ? node.innerText : node?.textContent);
  const texts = wantsText ? [field?.value, textOf(selected), source && textOf(element)] : [];
  return {
    isPassword: Boolean(field?.value && isPassword(field)),
    text: texts.map((text) => text?.slice(0, MAX_CARRIED_CHARS) ?? '').join('\n'),
  };
};

/** A page may spread a code over a row of boxes. */
function concealed(target: Target): TextField {
  const field = resolveTarget(target) as TextField;
  for (const each of [field, ...rowOfBoxes(field)]) concealField(each);
  return field;
}
