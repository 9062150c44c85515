/** Notices when a click or an Enter does not send its form, and withholds one that would send a value just changed. */

import { clip, quote } from '../../common/text.ts';
import { compareValues, isKept } from '../../common/values.ts';
import type { Trace } from '../../protocol/page/watch.ts';
import { isPassword } from '../dom/passwords.ts';
import { labelWithRef } from '../dom/refs.ts';
import { isElement, languageOf } from '../dom/tree.ts';
import { afterHandlers, onWindow } from '../natives.ts';
import { isInAction } from '../observe/activity.ts';
import { isAgentActing } from '../observe/driver-presence.ts';
import { controlsOf, invalidFields, isSubmitButton } from './forms.ts';

const BUTTONS = 'button:not([role]),[role=button],input:is([type=submit],[type=button],[type=image])';

/** The field that the running press or key has ended the entry of, before the page's handlers had it. */
let left: { field: HTMLInputElement; value: string } | undefined;
let shortfall: string | undefined;

export function forgetSendings(): void {
  left = undefined;
  shortfall = undefined;
}

export function sendingTraces(): Trace[] {
  return shortfall ? [{ kind: 'shortfall', text: shortfall }] : [];
}

export function guardSendings(): void {
  onWindow(['pointerdown', 'keydown'], () => {
    left = undefined;
  });
  onWindow(['change', 'blur'], (event) => {
    const [field] = event.composedPath();
    if (event.isTrusted && field instanceof HTMLInputElement) left ??= { field, value: field.value };
  });
  onWindow(['submit'], withholdsChangedValue);
  onWindow(['click'], (event) => {
    const button = event.composedPath().find((each) => isElement(each) && each.matches(BUTTONS)) as Element | undefined;
    if (button && !withholdsChangedValue(event) && isSubmitButton(button)) checkForm(event, button.form, button);
  });
  onWindow<KeyboardEvent>(['keypress'], (event) => {
    const [field] = event.composedPath();
    const form = event.key === 'Enter' && field instanceof HTMLInputElement && !field.validity.valid && field.form;
    // With a button, the browser makes a click of the key.
    if (form && !controlsOf(form).some(isSubmitButton)) checkForm(event, form, null);
  });
}

function checkForm(event: Event, form: HTMLFormElement | null, button: Element | null): void {
  if (!form || !isAgentActing()) return;
  afterHandlers(event, () => {
    const invalid = event.defaultPrevented || !form.isConnected ? [] : invalidFields(form, button);
    if (invalid.length > 0)
      shortfall ??= `The browser did not send the form. These fields fail validation: ${invalid.join('; ')}`;
  });
}

/** An emptied field is not counted, since one for tags or for a search empties itself. */
function withholdsChangedValue(event: Event): boolean {
  const { field, value } = left ?? {};
  if (!field?.value || !value || !isAgentActing() || !isInAction()) return false;
  if (isKept(compareValues(value, field.value, languageOf(field)))) return false;
  const change = isPassword(field) ? '' : ` from ${quote(clip(value, 40))} to ${quote(clip(field.value, 40))}`;
  shortfall = `The page changed ${labelWithRef(field)}${change} as its entry ended, so nothing was sent. Repeat this to send it as it is.`;
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}
