/** Finds a field again that its page has drawn anew. */

import { clip } from '../../common/text.ts';
import type { Likeness } from '../../protocol/page/places.ts';
import { labelsOf, queryAll } from './tree.ts';

const FIELDS =
  'input,textarea,select,[contenteditable],[role=checkbox],[role=switch],[role=radio],[role=slider],[role=combobox],[aria-haspopup=listbox]';

function keyOf(field: Element): string {
  const [label] = labelsOf(field);
  // A select's options stand in the text of the label around it.
  const caption = label?.textContent.replace(label.contains(field) ? field.textContent : '', '').trim();
  const names = [caption, ...['name', 'aria-label', 'placeholder'].map((name) => field.getAttribute(name))];
  const choice = field.matches('[type=radio],[type=checkbox]') && field.getAttribute('value');
  const kind = [field.localName, field.getAttribute('type'), field.getAttribute('role'), choice];
  return clip(String([...kind, ...(names.some(Boolean) ? names : [field.id])]), 500);
}

const fieldsWith = (key: string) =>
  queryAll(FIELDS).filter((each) => key.startsWith(each.localName) && keyOf(each) === key);

export function likenessOf(field: Element): Likeness | undefined {
  const key = keyOf(field);
  const alike = fieldsWith(key);
  return alike.includes(field) ? { key, index: alike.indexOf(field), count: alike.length } : undefined;
}

/** Undefined where there is any doubt which it is. */
export function findLike(like: Likeness | undefined): Element | undefined {
  const alike = like ? fieldsWith(like.key) : [];
  return like?.count === alike.length ? alike[like.index] : undefined;
}
