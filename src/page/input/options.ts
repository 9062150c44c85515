/** Finding the option or the radio button that a value names. */
import { ToolError } from '../../common/errors.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { labelWithRef } from '../dom/refs.ts';
import { roleOf } from '../dom/roles.ts';
import { optionLabel, selectedLabels } from '../dom/states.ts';
import { queryAll } from '../dom/tree.ts';

const MAX_OPTIONS_IN_ERROR = 30;

type Choice = HTMLOptionElement | HTMLInputElement;

export function stateNamed(value: string, toggle: Element): boolean | undefined {
  const isRadio = roleOf(toggle) === 'radio';
  if (isRadio && !/^(true|false)$/i.test(value) && hasValueOrName(toggle, value)) return true;
  if (/^(true|on|yes|checked|1)$/i.test(value.trim())) return true;
  return /^(false|off|no|unchecked|0|)$/i.test(value.trim()) ? false : undefined;
}

function hasValueOrName(radio: Element, name: string): boolean {
  return [radio.getAttribute('value') ?? 'on', roleAndNameOf(radio).name].some((own) => sameWords(own, name));
}

/** A radio button stands for its group, where the value names one of the group. */
export function radioNamed(value: string, element: Element | undefined): Element | undefined {
  if (!(element instanceof HTMLInputElement) || element.type !== 'radio' || !element.name) return element;
  if (/^(true|false)$/i.test(value) || hasValueOrName(element, value)) return element;
  const group = (queryAll('input[type=radio]') as HTMLInputElement[]).filter(
    ({ name, form }) => name === element.name && form === element.form,
  );
  return (
    theOne(
      group.filter((radio) => hasValueOrName(radio, value)),
      value,
    ) ?? element
  );
}

function sameWords(a: string, b: string): boolean {
  return collapse(a).toLowerCase() === collapse(b).toLowerCase();
}

/** Choices that share a label and differ in their values are not the same choice. */
function theOne<Kind extends Choice>(named: Kind[], wanted: string): Kind | undefined {
  const enabled = named.filter((each) => !each.matches(':disabled'));
  const byValue = enabled.find(({ value }) => value === wanted);
  if (byValue || new Set(enabled.map(({ value }) => value)).size < 2) return byValue ?? enabled[0] ?? named[0];
  const describe = (choice: Choice) => {
    const group = choice.closest('optgroup')?.label;
    return `${quote(clip(choice.value, 60))}${group ? ` in ${quote(clip(group, 60))}` : ''}`;
  };
  const values = enabled.slice(0, MAX_OPTIONS_IN_ERROR).map(describe).join(', ');
  throw new ToolError(
    'ambiguous',
    `${enabled.length} options are labelled ${quote(clip(wanted, 60))}, so none was chosen. Give one's value: ${values}.`,
  );
}

export function selectOptions(select: HTMLSelectElement, value: string): string {
  const chosen = optionsNamed(select, value);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  return selectedLabels(select);
}

/** The text with which `fill` makes the present choice again, if there is any. */
export function nameOfChoice(select: HTMLSelectElement): string | undefined {
  const selected = [...select.selectedOptions];
  return [selectedLabels(select), selected.map(({ value }) => value).join(', ')].find((name) => {
    try {
      const named = optionsNamed(select, name);
      return named.length === selected.length && named.every((option) => selected.includes(option));
    } catch {
      return false;
    }
  });
}

export function optionsNamed(select: HTMLSelectElement, value: string): HTMLOptionElement[] {
  const options = [...select.options];
  const find = (wanted: string) =>
    theOne(
      options.filter((option) => optionLabel(option) === wanted),
      wanted,
    ) ??
    options.find((option) => option.value === wanted) ??
    theOne(
      options.filter((option) => sameWords(optionLabel(option), wanted)),
      wanted,
    );
  const wanted = select.multiple && !find(value) ? listIn(value) : [value];
  return wanted.map((each) => {
    const option = find(each);
    if (option?.matches(':disabled'))
      throw new ToolError('not_actionable', `The option ${quote(each)} is disabled. Choose another.`);
    if (option) return option;
    const known = options.slice(0, MAX_OPTIONS_IN_ERROR).map((other) => quote(clip(optionLabel(other), 60)));
    if (options.length > known.length) known.push(`${options.length - known.length} more`);
    throw new ToolError(
      'not_found',
      `${labelWithRef(select)} has no option ${quote(clip(each, 60))}. Choose from ${known.join(', ')}.`,
    );
  });
}

/** A JSON array, or names with commas or line ends between them. */
function listIn(value: string): string[] {
  try {
    const list: unknown = JSON.parse(value);
    if (Array.isArray(list)) return list.map(String);
  } catch {
    // Plain names.
  }
  return value
    .split(value.includes('\n') ? '\n' : ',')
    .map(collapse)
    .filter(Boolean);
}
