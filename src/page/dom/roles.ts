/** Roles after WAI-ARIA and HTML-AAM, for the elements that the outline shows. */
import { closest, isDropDown, parentOf } from './tree.ts';

const words = (list: string) => new Set(list.split(' '));

const CONTROL_ROLES = words(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem',
);
const CONTAINER_ROLES = words(
  'alert alertdialog banner complementary contentinfo dialog grid log main menu menubar navigation radiogroup search ' +
    'status tablist tabpanel toolbar tooltip tree treegrid',
);
/** Worth a line only when they have a name. */
const NAMED_CONTAINER_ROLES = words('form group region table');
const OTHER_ROLES = words(
  'application article cell columnheader document figure generic gridcell heading img list listitem meter none note ' +
    'presentation progressbar row rowgroup rowheader separator',
);

const BY_TAG: Record<string, string | undefined> = Object.assign(Object.create(null), {
  aside: 'complementary',
  button: 'button',
  details: 'group',
  dialog: 'dialog',
  fieldset: 'group',
  form: 'form',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  img: 'img',
  li: 'listitem',
  main: 'main',
  meter: 'meter',
  nav: 'navigation',
  option: 'option',
  output: 'status',
  progress: 'progressbar',
  search: 'search',
  section: 'region',
  summary: 'button',
  table: 'table',
  textarea: 'textbox',
  tr: 'row',
});

const BY_INPUT_TYPE: Record<string, string | undefined> = {
  button: 'button',
  checkbox: 'checkbox',
  color: 'button',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

const isControlRole = (role: string | undefined) => role !== undefined && CONTROL_ROLES.has(role);
export const isContainerRole = (role: string) => CONTAINER_ROLES.has(role);
export const isNamedContainerRole = (role: string) => NAMED_CONTAINER_ROLES.has(role);

export function roleOf(element: Element): string | undefined {
  const native = nativeRole(element);
  const declared = element
    .getAttribute('role')
    ?.toLowerCase()
    .replace(/\bimage\b/, 'img')
    .split(/\s+/)
    .find(isKnown);
  if (declared === 'none' || declared === 'presentation') return isControlRole(native) ? native : undefined;
  return declared ?? native;
}

/** Whatever role it declares, a link or a field can still be operated. */
export function isControl(element: Element, role = roleOf(element)): boolean {
  return (
    isControlRole(role) || (role !== undefined && element.hasAttribute('role') && isControlRole(nativeRole(element)))
  );
}

export function isEditingHost(element: Element): boolean {
  if (!element.hasAttribute('contenteditable') && element.localName !== 'body') return false;
  return (element as HTMLElement).isContentEditable === true && !element.parentElement?.isContentEditable;
}

function isKnown(role: string): boolean {
  return (
    CONTROL_ROLES.has(role) || CONTAINER_ROLES.has(role) || NAMED_CONTAINER_ROLES.has(role) || OTHER_ROLES.has(role)
  );
}

function nativeRole(element: Element): string | undefined {
  if (isEditingHost(element)) return 'textbox';
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'input': {
      const input = element as HTMLInputElement;
      if (input.type === 'checkbox' && input.hasAttribute('switch')) return 'switch';
      const role = BY_INPUT_TYPE[input.type] ?? 'textbox';
      return input.list && /box$/.test(role) && role !== 'checkbox' ? 'combobox' : role;
    }
    case 'select':
      return isDropDown(element) ? 'combobox' : 'listbox';
    case 'header':
      return isInSection(element) ? undefined : 'banner';
    case 'footer':
      return isInSection(element) ? undefined : 'contentinfo';
    default:
      return BY_TAG[element.localName];
  }
}

function isInSection(element: Element): boolean {
  return Boolean(closest(parentOf(element), (each) => each.matches('article,aside,main,nav,section,dialog,[role]')));
}
