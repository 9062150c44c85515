import { clip, collapse, quote } from '../../common/text.ts';
import { shownStates } from './looks.ts';
import { isPassword, shownValue } from './passwords.ts';
import { isDropDown } from './tree.ts';

const MAX_VALUE_CHARS = 5000;
const MAX_CLOSED_OPTIONS = 25;
const MAX_OPEN_OPTIONS = 500;
const STATE_ATTRIBUTES = /^(aria-|required$|readonly$)/;
const TYPES_WITHOUT_VALUE = /^(checkbox|radio|button|submit|reset|image|file)$/;
/** Input types whose role doesn't tell what value they take. */
const TYPES_WORTH_NAMING = /^(date|time|datetime-local|month|week|color|file)$/;

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

export function checkedState(element: Element): string | null {
  if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio)$/.test(element.type)) {
    return element.getAttribute('aria-checked');
  }
  return element.type === 'checkbox' && element.indeterminate ? 'mixed' : String(element.checked);
}

/** The words that follow a control's ref in the outline. */
export function statesOf(element: Element): string[] {
  // Most controls of a large page are plain links.
  if (element.localName === 'a' && !element.getAttributeNames().some((name) => STATE_ATTRIBUTES.test(name)))
    return isDisabled(element) ? ['disabled'] : shownStates(element);
  const aria = (name: string) => element.getAttribute(`aria-${name}`);
  const checked = checkedState(element) ?? aria('pressed');
  const details = element.localName === 'summary' ? element.parentElement : null;
  const expanded = details ? String(details.hasAttribute('open')) : aria('expanded');
  const flags = {
    password: isPassword(element),
    disabled: isDisabled(element),
    required: element.hasAttribute('required') || aria('required') === 'true',
    readonly: element.hasAttribute('readonly') || aria('readonly') === 'true',
    invalid: (aria('invalid') || 'false') !== 'false',
    [aria('pressed') ? 'pressed' : 'checked']: checked === 'true',
    mixed: checked === 'mixed',
    selected: aria('selected') === 'true',
    current: (aria('current') || 'false') !== 'false',
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
  };
  const declares =
    checked !== null || expanded !== null || aria('selected') !== null || flags.current || 'selectionStart' in element;
  const shown = declares || element instanceof HTMLSelectElement ? [] : shownStates(element);
  const level = element.matches('tr,[role=row]') && Number(aria('level'));
  return [
    ...(level ? [`level=${level}`] : []),
    ...Object.keys(flags).filter((flag) => flags[flag]),
    ...shown,
    ...sortStates(element),
    ...valueStates(element),
  ];
}

export function sortStates(header: Element): string[] {
  const order = header.getAttribute('aria-sort');
  return order === 'ascending' || order === 'descending' ? [`sorted ${order}`] : [];
}

export function valueStates(element: Element): string[] {
  if (element instanceof HTMLSelectElement) return selectStates(element);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return [`value="${element.value}"`, `max=${element.max}`];
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return fieldStates(element);
  const range = ['min', 'max'].flatMap((end) => {
    const limit = element.matches('[role=slider],[role=spinbutton]') && element.getAttribute(`aria-value${end}`);
    return limit ? `${end}=${Number(limit)}` : [];
  });
  return [
    ...range,
    ...quotedState('value', element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow')),
  ];
}

function fieldStates(field: HTMLInputElement | HTMLTextAreaElement): string[] {
  const states = TYPES_WORTH_NAMING.test(field.type) ? [`type=${field.type}`] : [];
  if (field instanceof HTMLInputElement) {
    if (field.type === 'range') states.push(`min=${Number(field.min)}`, `max=${Number(field.max || 100)}`);
    if (field.files) states.push(...quotedState('value', [...field.files].map(({ name }) => name).join(', ')));
  }
  return TYPES_WITHOUT_VALUE.test(field.type) ? states : [...states, ...quotedState('value', shownValue(field))];
}

function selectStates(select: HTMLSelectElement): string[] {
  const limit = isDropDown(select) ? MAX_CLOSED_OPTIONS : MAX_OPEN_OPTIONS;
  const options = [...select.options].filter(({ hidden }) => !hidden);
  const listed = options.slice(0, limit).map((option) => quote(optionLabel(option)));
  if (options.length > limit) listed.push(`${options.length - limit} more`);
  return [...quotedState('value', selectedLabels(select)), `options=[${listed.join(', ')}]`];
}

export function optionLabel(option: HTMLOptionElement): string {
  return collapse(option.label || option.text);
}

export function selectedLabels(select: HTMLSelectElement): string {
  return [...select.selectedOptions].map(optionLabel).join(', ');
}

export function quotedState(name: string, value: string | null): string[] {
  return value ? [`${name}=${quote(clip(value, MAX_VALUE_CHARS))}`] : [];
}
