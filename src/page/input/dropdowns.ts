/** Lists of choices that a page builds from plain elements. */
import { ToolError } from '../../common/errors.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { clickability } from '../dom/clickable.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { bestMatches, resolveTarget } from '../dom/query.ts';
import { refAndLabel } from '../dom/refs.ts';
import { isControl } from '../dom/roles.ts';
import { walkText } from '../dom/text.ts';
import { closest, isWithin, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { isNativeField, surroundingsOf } from './field-kinds.ts';

const OPTIONS = '[role=option],[role=menuitemradio],[role=menuitemcheckbox]';
const DECLARED = '[role=combobox],[aria-haspopup=listbox]';
const NAMED_SO = /(^|[\s_-])(select(box|or|2)?|drop-?down|combo(box)?|picker)($|[\s_-])/i;
const MAX_NAMED = 30;

/** What showed the wanted words before the list opened, and so is no option of it. */
let shownBefore = new WeakSet<Element>();
let chosenFrom: Element | undefined;

/** The part of such a list that opens it. Anything else must not be clicked for a fill. */
export function dropdownAt(element: Element): Element | undefined {
  const declared = closest(element, (each) => each.matches(DECLARED)) ?? only(queryAll(DECLARED, element));
  if (declared) return declared;
  const isNamedSo = [element, element.parentElement].some((each) => NAMED_SO.test(each?.getAttribute('class') ?? ''));
  const invitesClicks = isControl(element) || closest(element, (each) => clickability(each, getComputedStyle(each)));
  return isNamedSo && invitesClicks && !element.matches(`a[href],${OPTIONS},[role=menuitem]`) ? element : undefined;
}

const only = (all: Element[]) => (all.length === 1 ? all[0] : undefined);

function showing(words: string): Element[] {
  const same = (element: Element) => collapse(element.textContent).toLowerCase() === collapse(words).toLowerCase();
  return bestMatches({ kind: 'text', query: words, exact: false }).elements.filter(
    (each) => isVisible(each) && same(each),
  );
}

export function noteClosedList(dropdown: Element, value: string): void {
  const isOpen = dropdown.getAttribute('aria-expanded') === 'true';
  const otherLists = isOpen ? [] : queryAll(OPTIONS).filter(isVisible);
  shownBefore = new WeakSet([...otherLists, ...(value.trim() && !isOpen ? showing(value) : [])]);
  chosenFrom = undefined;
}

export const optionFor: PageApi['optionFor'] = (target, value) => {
  const dropdown = resolveTarget(target);
  const ids = `${dropdown.getAttribute('aria-controls') ?? ''} ${dropdown.getAttribute('aria-owns') ?? ''}`.trim();
  const lists = ids ? ids.split(/\s+/).flatMap((id) => queryAll(`#${CSS.escape(id)}`)) : [];
  const isOwn = (each: Element) =>
    lists.length > 0 ? lists.some((list) => isWithin(each, list)) : !shownBefore.has(each);
  const options = queryAll(OPTIONS).filter((each) => isOwn(each) && isVisible(each));
  const nameOf = (option: Element) => roleAndNameOf(option).name;
  const named = [
    (name: string) => name === collapse(value),
    (name: string) => name.toLowerCase() === collapse(value).toLowerCase(),
  ]
    .map((isIt) => options.filter((each) => isIt(nameOf(each)) || each.getAttribute('data-value') === value))
    .find(({ length }) => length > 0);
  const isItsOwnText = (each: Element) => isWithin(dropdown, each);
  const [option, rival] =
    named ?? (options.length > 0 ? [] : showing(value).filter((each) => isOwn(each) && !isItsOwnText(each)));
  if (rival)
    throw new ToolError(
      'ambiguous',
      `Several options are called ${quote(clip(value, 60))}, so none was chosen. Click one.`,
    );
  chosenFrom = option?.parentElement ?? undefined;
  return option
    ? {
        ...refAndLabel(option),
        name: nameOf(option),
        isChosen: option.matches('[aria-multiselectable=true] [aria-selected=true]'),
      }
    : { others: options.slice(0, MAX_NAMED).map((each) => clip(nameOf(each), 60)) };
};

/** What the closed list shows as its choice. An input often stands empty beside that. */
export function shownChoice(dropdown: Element): string {
  if (isNativeField(dropdown) && dropdown.value) return dropdown.value;
  const isList = (each: Element) =>
    each.matches('[role=listbox],[aria-live]') || (each === chosenFrom && !isWithin(dropdown, each));
  const textIn = (holder: Element) => {
    const parts: string[] = [];
    const text = (words: string, _: boolean, node?: CharacterData) =>
      Boolean(closest(node?.parentElement ?? undefined, isList) || parts.push(words));
    walkText(holder, { text, gap: () => parts.push(' ') });
    return collapse(parts.join(''));
  };
  for (const holder of [dropdown, ...(isNativeField(dropdown) ? surroundingsOf(dropdown) : [])]) {
    const text = textIn(holder);
    if (text) return clip(text, 1000);
  }
  return '';
}
