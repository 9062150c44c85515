import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { MAX_FIELDS, type PageApi } from '../../protocol/page/api.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { shownValue } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, liveElement, refAndLabel, refOf } from '../dom/refs.ts';
import { checkedState } from '../dom/states.ts';
import { closest, focusedElement, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { listen, onWindow, wrapMethod } from '../natives.ts';

const MAX_INVALID = 10;

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement;

/** A field named "elements" or "submit" hides the form's own member of that name. */
const { prototype } = HTMLFormElement;

export function controlsOf(form: HTMLFormElement): Control[] {
  const all = [...Reflect.get(prototype, 'elements', form), ...form.querySelectorAll('input[type=image]')];
  return all.filter((each): each is Control => each.matches('input,select,textarea,button'));
}

export function formOf(element: Element): HTMLFormElement | undefined {
  const owner = element instanceof HTMLFormElement ? element : (element as Control).form;
  return owner ?? (closest(element, (each) => each instanceof HTMLFormElement) as HTMLFormElement | undefined);
}

export function isSubmitButton(element: Element): element is HTMLButtonElement {
  return element.matches('button,input') && /^(submit|image)$/.test((element as Control).type);
}

export function invalidFields(form: HTMLFormElement, submitter: Element | null): string[] {
  if (form.hasAttribute('novalidate') || submitter?.hasAttribute('formnovalidate')) return [];
  return controlsOf(form)
    .filter(({ willValidate, validity }) => willValidate && !validity.valid)
    .slice(0, MAX_INVALID)
    .map((control) => `${labelWithRef(control)}: ${clip(control.validationMessage, 100)}`);
}

let lastSubmission: { event?: SubmitEvent; beganLoad?: boolean } | undefined;

function noteSubmitted(event: SubmitEvent): void {
  lastSubmission = { event };
}

export function followSubmissions(): void {
  onWindow(['submit'], noteSubmitted);
  onWindow(['beforeunload'], () => lastSubmission && Object.assign(lastSubmission, { beganLoad: true }));
  wrapMethod(prototype, 'submit', (proceed, args) => {
    lastSubmission = {};
    return proceed(...args);
  });
}

export const submission: PageApi['submission'] = () => {
  if (!lastSubmission) return 'none';
  const { event, beganLoad } = lastSubmission;
  if (!event || event.defaultPrevented || beganLoad || !(event.target instanceof HTMLFormElement)) return 'made';
  const { submitter, target: form } = event;
  const attribute = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
  const goesElsewhere = attribute('target') !== '' || document.querySelector('base[target]') !== null;
  const loadsNoPage = /^dialog$/i.test(attribute('method')) || /#|^(?!https?:)\w+:/i.test(attribute('action'));
  return goesElsewhere || loadsNoPage || location.hash ? 'made' : 'refused';
};

export const leaveFields: PageApi['leaveFields'] = (last, fields) => {
  const form = formOf(resolveTarget(last));
  if (!form) return [];
  const button = controlsOf(form).find(isSubmitButton);
  const left = focusedElement();
  if (button && isVisible(button) && left !== button) {
    button.focus({ preventScroll: true });
    if (left instanceof HTMLElement && focusedElement() === left) left.blur();
  }
  return fields.filter((ref) => {
    const field = liveElement(ref);
    return field && (formOf(field) !== form || field.matches(':disabled'));
  });
};

export const planSubmit: PageApi['planSubmit'] = (target) => {
  lastSubmission = undefined;
  const element = resolveTarget(target);
  const [inner, another] = queryAll('form', element) as HTMLFormElement[];
  const form = formOf(element) ?? (another ? undefined : inner);
  if (!form)
    throw new ToolError(
      'not_found',
      `${labelWithRef(element)} is in no form. Click the button that sends it, or press Enter.`,
    );
  // The event does not leave a shadow root.
  listen(form, 'submit', noteSubmitted, { capture: true });
  const button = isSubmitButton(element) ? element : (controlsOf(form).find(isSubmitButton) ?? null);
  return {
    form: refOf(form),
    invalid: invalidFields(form, button),
    button: button && isVisible(button) ? refAndLabel(button) : undefined,
  };
};

export const requestSubmit: PageApi['requestSubmit'] = (ref) => {
  const form = resolveTarget({ ref }) as HTMLFormElement;
  prototype.requestSubmit.call(form, controlsOf(form).find(isSubmitButton));
};

export const forms: PageApi['forms'] = () =>
  (queryAll('form') as HTMLFormElement[]).map((form) => ({
    action: Reflect.get(prototype, 'action', form),
    method: Reflect.get(prototype, 'method', form),
    id: form.getAttribute('id') ?? '',
    name: form.getAttribute('name') ?? '',
    fields: controlsOf(form).slice(0, MAX_FIELDS).map(describeControl),
  }));

function describeControl(control: Control) {
  const identity = roleAndNameOf(control);
  const checked = checkedState(control);
  return {
    tag: control.localName,
    type: control.type,
    name: control.name,
    value: clip(shownValue(control), 500),
    placeholder: control.getAttribute('placeholder') ?? '',
    label: identity.name,
    ref: `e${refAndLabel(control, identity).ref}`,
    ...(checked !== null && { checked: checked === 'true' }),
  };
}

/** Tells the page of a value that was set by script. */
export function dispatchChange(control: Control): void {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}
