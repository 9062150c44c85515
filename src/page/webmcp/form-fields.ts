/** A form's controls as the properties of a tool: their schema, and how each takes a value. */
import { clip, collapse } from '../../common/text.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { isPassword } from '../dom/passwords.ts';
import { controlsOf, dispatchChange } from '../input/forms.ts';

const MAX_CONTROLS = 500;
const LEFT_OUT = /^(file|hidden|submit|reset|button|image)$/;
const FORMATS: Record<string, string> = { email: 'email', url: 'uri', date: 'date' };

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

interface Property {
  schema: Record<string, unknown>;
  isRequired: boolean;
  set(value: unknown): void;
}

export function propertiesOf(form: HTMLFormElement): Map<string, Property> {
  const groups = new Map<string, Control[]>();
  for (const control of controlsOf(form).slice(0, MAX_CONTROLS) as Control[]) {
    const isLeftOut = LEFT_OUT.test(control.type) || control.matches(':disabled,[readonly]');
    if (control.name && !isLeftOut) groups.set(control.name, [...(groups.get(control.name) ?? []), control]);
  }
  return new Map([...groups].map(([name, group]) => [name, propertyOf(group as [Control, ...Control[]])]));
}

function propertyOf(group: [Control, ...Control[]]): Property {
  const [first] = group;
  const isGroup = first.type === 'radio' || (first.type === 'checkbox' && group.length > 1);
  const { schema, set } = isGroup ? choices(group as HTMLInputElement[]) : single(first);
  const description = describe(group, isGroup);
  return {
    schema: { ...schema, ...(description && { description }) },
    isRequired: group.some(({ required }) => required),
    set,
  };
}

function describe(group: [Control, ...Control[]], isGroup: boolean): string {
  const fieldset = isGroup ? group[0].closest('fieldset') : null;
  const given = [...group, fieldset].map((each) => each?.getAttribute('toolparamdescription')).find(Boolean);
  const label = () => (isGroup ? fieldset?.querySelector('legend')?.textContent : roleAndNameOf(group[0]).name);
  return clip(collapse(given ?? label() ?? ''), 1000);
}

function oneOrMany(values: string[], many: boolean) {
  const one = { type: 'string', enum: [...new Set(values)] };
  return many ? { type: 'array', items: one, uniqueItems: true } : one;
}

function choices(inputs: HTMLInputElement[]): Omit<Property, 'isRequired'> {
  const many = inputs[0]?.type === 'checkbox';
  return {
    schema: oneOrMany(
      inputs.map(({ value }) => value),
      many,
    ),
    set(value) {
      for (const input of inputs) {
        const isChosen = [value].flat().includes(input.value);
        if (many || isChosen) check(input, isChosen);
      }
    },
  };
}

function single(control: Control): Omit<Property, 'isRequired'> {
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options].filter((option) => !option.matches(':disabled'));
    return {
      schema: oneOrMany(
        options.map(({ value }) => value),
        control.multiple,
      ),
      set(value) {
        for (const option of options) option.selected = [value].flat().includes(option.value);
        dispatchChange(control);
      },
    };
  }
  if (control.type === 'checkbox') {
    return { schema: { type: 'boolean' }, set: (value) => check(control as HTMLInputElement, value === true) };
  }
  return {
    schema: /^(number|range)$/.test(control.type) ? numberSchema(control as HTMLInputElement) : textSchema(control),
    set(value) {
      const { prototype } = control instanceof HTMLInputElement ? HTMLInputElement : HTMLTextAreaElement;
      // React puts its own setter on the element, and ignores a change that goes through it.
      Reflect.set(prototype, 'value', String(value), control);
      dispatchChange(control);
    },
  };
}

function numberSchema({ type, min, max }: HTMLInputElement) {
  const bound = (text: string, ofRange: number) => {
    const number = Number.parseFloat(text);
    return Number.isFinite(number) ? number : type === 'range' ? ofRange : undefined;
  };
  return { type: 'number', minimum: bound(min, 0), maximum: bound(max, 100) };
}

function textSchema(control: HTMLInputElement | HTMLTextAreaElement) {
  const isList = control.hasAttribute('multiple');
  return {
    type: 'string',
    format: isPassword(control) ? 'password' : isList ? undefined : FORMATS[control.type],
    // The browser checks lengths only for what a person typed.
    minLength: control.minLength > 0 ? control.minLength : undefined,
    maxLength: control.maxLength >= 0 ? control.maxLength : undefined,
  };
}

/** Frameworks learn of a box's state from its click. */
function check(input: HTMLInputElement, checked: boolean): void {
  if (input.checked !== checked) input.click();
}
