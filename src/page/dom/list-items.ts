/** Whether an element is one of several alike, by their markup alone. */

export function isItem(element: Element): boolean {
  const { localName, parentElement: list } = element;
  if (localName === 'li' || localName === 'tr') return localName === 'li' || !isHeaderRow(element);
  if (!list || localName === 'td' || localName === 'a') return false;
  if (localName === 'th') return isHeaderRow(list);
  const twin = element.nextElementSibling ?? element.previousElementSibling;
  return (
    (twin !== null && kindOf(twin) === kindOf(element) && isUniform(list)) ||
    list.matches('[role=list],.ui-sortable') ||
    (twin === null && isSortable(list))
  );
}

const kindOf = (element: Element) => `${element.localName}.${element.classList[0] ?? ''}`;
const isHeaderRow = (row: Element) => row.lastElementChild?.localName === 'th' && row.childElementCount > 1;

/** A card is made of two or three plain blocks too, so those need more to show that they are alike. */
function isUniform(list: Element): boolean {
  const { firstElementChild: first, lastElementChild: last, childElementCount: count } = list;
  if (
    !first ||
    !last ||
    kindOf(first) !== kindOf(last) ||
    !/^(div|span|article|section|img|p)$|-/.test(first.localName)
  )
    return false;
  const isMarked = first.classList.length > 0 || first.getAttributeNames().some((name) => /^data-(?!v-)/.test(name));
  if (count < (isSortable(list) || isMarked ? 2 : 3) || (!isMarked && /^(span|p)$/.test(first.localName))) return false;
  return !first.previousSibling?.textContent?.trim() && !first.nextSibling?.nodeValue?.trim();
}

/** SortableJS and jQuery UI leave their marks on a list. */
export function isSortable(list: Element): boolean {
  return list.classList.contains('ui-sortable') || Object.keys(list).some((key) => /^Sortable\d/.test(key));
}
