/** Whether an element is one of several alike, by their markup alone. */
import { countChildren } from './tree.ts';

export function isItem(element: Element): boolean {
  const { localName, parentElement: list } = element;
  if (localName === 'li' || localName === 'tr') return localName === 'li' || !isHeaderRow(element);
  if (!list || localName === 'td' || localName === 'a') return false;
  if (localName === 'th') return isHeaderRow(list);
  const twin = element.nextElementSibling ?? element.previousElementSibling;
  return (
    (twin !== null && isSameKind(twin, element) && isUniform(list)) ||
    list.getAttribute('role') === 'list' ||
    (twin === null ? isSortable(list) : isSortableByJQuery(list))
  );
}

/** Not by `classList`, for which WebKit builds and keeps an object. */
const firstClassOf = (element: Element) => /\S+/.exec(element.getAttribute('class') ?? '')?.[0];
const isSameKind = (a: Element, b: Element) => a.localName === b.localName && firstClassOf(a) === firstClassOf(b);
const isSortableByJQuery = (list: Element) => /(^|\s)ui-sortable(\s|$)/.test(list.getAttribute('class') ?? '');
const isKeyOfSortableJs = (key: string) => /^Sortable\d/.test(key);
const isHeaderRow = (row: Element) => row.lastElementChild?.localName === 'th' && countChildren(row, 2) > 1;

/** A card is made of two or three plain blocks too, so those need more to show that they are alike. */
function isUniform(list: Element): boolean {
  const { firstElementChild: first, lastElementChild: last } = list;
  if (!first || !last || !isSameKind(first, last) || !/^(div|span|article|section|img|p)$|-/.test(first.localName))
    return false;
  const isMarked =
    firstClassOf(first) !== undefined || first.getAttributeNames().some((name) => /^data-(?!v-)/.test(name));
  if (
    countChildren(list, 3) < (isSortable(list) || isMarked ? 2 : 3) ||
    (!isMarked && /^(span|p)$/.test(first.localName))
  )
    return false;
  return !first.previousSibling?.textContent?.trim() && !first.nextSibling?.nodeValue?.trim();
}

/** SortableJS and jQuery UI leave their marks on a list. */
export function isSortable(list: Element): boolean {
  return isSortableByJQuery(list) || Object.getOwnPropertyNames(list).some(isKeyOfSortableJs);
}
