/** File inputs, also those that a button opens from script and that never enter the document. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { CHOOSER_EVENT } from '../../protocol/page/messages.ts';
import { resolveTarget } from '../dom/query.ts';
import { labelWithRef, refOf } from '../dom/refs.ts';
import { queryAll } from '../dom/tree.ts';
import { tellEngine } from '../injection.ts';
import { afterHandlers, onWindow, wrapMethod } from '../natives.ts';
import { daemonHandlesLinks } from '../observe/driver-presence.ts';
import { dispatchChange } from './forms.ts';

let chosen: HTMLInputElement | undefined;
let isWaiting = false;
let wasClickedByOwner = false;
/** Pages often clear the input as soon as they have read it. */
let received: string[] = [];

function isFileInput(element: unknown): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

function capture(element: unknown): boolean {
  if (!isWaiting || !isFileInput(element)) return false;
  chosen = element;
  isWaiting = false;
  return true;
}

/** Asks the engine for a file chooser after a person's click, since it opens none by itself under automation. */
function askOwner(element: unknown): void {
  if (daemonHandlesLinks() || !isFileInput(element) || element.disabled) return;
  chosen = element;
  received = [];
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
  onWindow(['input'], (event) => {
    if (chosen && event.composedPath()[0] === chosen) received = namesIn(chosen);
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
  chosen = [element, (element as HTMLLabelElement).control, another ? undefined : inner].find(isFileInput);
  isWaiting = !chosen;
  wasClickedByOwner = false;
  received = [];
  if (chosen?.disabled) throw new ToolError('not_actionable', `${labelWithRef(chosen)} is disabled. Enable it first.`);
  return chosen !== undefined;
};

export const fileInput: PageApi['fileInput'] = () =>
  chosen && { ref: chosen.isConnected ? refOf(chosen) : undefined, received };

export const giveFile: PageApi['giveFile'] = (name, type, base64) => {
  if (!chosen) return;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const transfer = new DataTransfer();
  for (const earlier of chosen.multiple ? (chosen.files ?? []) : []) transfer.items.add(earlier);
  transfer.items.add(new File([bytes], name, { type }));
  chosen.files = transfer.files;
  received = namesIn(chosen);
  dispatchChange(chosen);
};
