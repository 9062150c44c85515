/** Entering a stored secret. A script's input stays in this document, while a real key goes wherever the focus is. */

import type { PageApi } from '../../protocol/page/api.ts';
import type { Target } from '../../protocol/page/places.ts';
import { nextTask } from '../clock.ts';
import { concealField } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { focusedElement } from '../dom/tree.ts';
import { isNativeField, rowOfBoxes, type TextField } from './field-kinds.ts';
import { typeOver } from './fields.ts';
import { focus } from './focus.ts';
import { scriptKeys } from './script-keys/index.ts';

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

/** A page may spread a code over a row of boxes. */
function concealed(target: Target): TextField {
  const field = resolveTarget(target) as TextField;
  for (const each of [field, ...rowOfBoxes(field)]) concealField(each);
  return field;
}
