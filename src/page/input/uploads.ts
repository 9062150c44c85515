/** File inputs, also those that a button opens from script and that never enter the document. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { CHOOSER_EVENT } from '../../protocol/page/messages.ts';
import { clickability } from '../dom/clickable.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refOf } from '../dom/refs.ts';
import { isControl } from '../dom/roles.ts';
import { closest, queryAll } from '../dom/tree.ts';
import { tellEngine } from '../injection.ts';
import { afterHandlers, listen, now, onWindow, wrapMethod } from '../natives.ts';
import { daemonHandlesLinks } from '../observe/driver-presence.ts';
import { takesText } from './field-kinds.ts';
import { dispatchChange } from './forms.ts';
import { toFile } from './transfers.ts';

/** After that, a chooser is the owner's again. */
const CHOOSER_WAIT_MS = 10_000;

let chosen: HTMLInputElement | undefined;
let waitsUntil = 0;
let wasClickedByOwner = false;
/** Pages often clear the input as soon as they have read it. */
let received: string[] = [];

function isFileInput(element: unknown): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

function capture(element: unknown): boolean {
  if (now() > waitsUntil || !isFileInput(element)) return false;
  choose(element);
  waitsUntil = 0;
  return true;
}

function choose(input: HTMLInputElement | undefined): void {
  chosen = input;
  received = [];
  // The window may not hear of an input in a shadow root.
  if (input) listen(input, 'input', noteReceived, { capture: true });
}

function noteReceived(event: Event): void {
  if (chosen?.files?.length && event.composedPath()[0] === chosen) received = namesIn(chosen);
}

/** Asks the engine for a file chooser after a person's click, since it opens none by itself under automation. */
function askOwner(element: unknown): void {
  if (daemonHandlesLinks() || !isFileInput(element) || element.disabled) return;
  choose(element);
  wasClickedByOwner = true;
  tellEngine(CHOOSER_EVENT, element.multiple ? 'many' : 'one');
}

export function awaitsOwnersFiles(): boolean {
  return wasClickedByOwner;
}

export function catchFileChoosers(): void {
  onWindow(['click'], (event) => {
    const [target] = event.composedPath();
    if (capture(target)) event.preventDefault();
    else if (isFileInput(target)) afterHandlers(event, () => event.defaultPrevented || askOwner(target));
  });
  onWindow(['input'], noteReceived);
  wrapMethod(EventTarget.prototype, 'dispatchEvent', (proceed, args, target) => {
    const isLoose =
      isFileInput(target) && !target.isConnected && args[0] instanceof MouseEvent && args[0].type === 'click';
    if (isLoose && capture(target)) return true;
    if (isLoose) askOwner(target);
    return proceed(...args);
  });
  wrapMethod(HTMLElement.prototype, 'click', (proceed, args, element) => {
    if (capture(element)) return;
    if (!element.isConnected) askOwner(element);
    proceed(...args);
  });
  wrapMethod(HTMLInputElement.prototype, 'showPicker', (proceed, args, input) => {
    if (capture(input)) return;
    proceed(...args);
    askOwner(input);
  });
}

function namesIn(input: HTMLInputElement): string[] {
  return [...(input.files ?? [])].map(({ name }) => name);
}

export const findFileInput: PageApi['findFileInput'] = (target) => {
  const element = resolveTarget(target);
  const [inner, another] = queryAll('input[type=file]', element);
  choose([element, (element as HTMLLabelElement).control, another ? undefined : inner].find(isFileInput));
  waitsUntil = chosen ? 0 : now() + CHOOSER_WAIT_MS;
  wasClickedByOwner = false;
  if (chosen?.matches(':disabled'))
    throw new ToolError('not_actionable', `${labelWithRef(chosen)} is disabled. Enable it first.`);
  if (chosen) return 'input';
  const control = closest(element, (each) => isControl(each) && !takesText(each));
  return control || clickability(element, getComputedStyle(element)) === 'looks' ? 'clickable' : 'plain';
};

export const fileInput: PageApi['fileInput'] = () =>
  chosen && {
    ref: chosen.isConnected ? refOf(chosen) : undefined,
    received,
    takesMany: chosen.multiple,
    takesFolder: chosen.hasAttribute('webkitdirectory'),
    accept: chosen.accept.slice(0, 1000),
  };

export function clearFileInput(): void {
  if (chosen) chosen.value = '';
}

export const giveFiles: PageApi['giveFiles'] = (files) => {
  if (!chosen) return;
  const transfer = new DataTransfer();
  const earlier = chosen.multiple ? (chosen.files ?? []) : [];
  for (const file of [...earlier, ...files.map(toFile)]) transfer.items.add(file);
  chosen.files = transfer.files;
  dispatchChange(chosen);
};
