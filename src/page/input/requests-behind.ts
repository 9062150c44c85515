/** The request that a link or a form stands for, so that the daemon can make it in the browser's place. */

import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { DownloadRequest } from '../../protocol/page/input.ts';
import { hasClickHandler } from '../dom/clickable.ts';
import { resolveTarget } from '../dom/query.ts';
import { closest, linkIn } from '../dom/tree.ts';
import { afterHandlers, listen, now, onWindow, wrapMethod } from '../natives.ts';
import { formOf, invalidFields, isSubmitButton } from './forms.ts';

const CATCHING_MS = 15_000;

let catchesUntil = 0;
let caught: DownloadRequest | undefined;

export const requestBehind: PageApi['requestBehind'] = (target) => {
  const element = resolveTarget(target);
  const link = closest(element, (each) => each instanceof HTMLAnchorElement);
  if (link instanceof HTMLAnchorElement)
    return isScripted(link) ? undefined : { ...requestOfLink(link), source: 'link', hasHandler: hasClickHandler(link) };
  if (element instanceof HTMLImageElement) return { url: element.currentSrc || element.src, source: 'image' };
  const form = element instanceof HTMLFormElement || isSubmitButton(element) ? formOf(element) : undefined;
  if (!form) return undefined;
  const submitter = isSubmitButton(element) ? element : null;
  const invalid = invalidFields(form, submitter);
  if (invalid.length > 0)
    throw new ToolError('not_actionable', `The form is not valid. Correct it first:\n${invalid.join('\n')}`);
  if ([...form.querySelectorAll('input')].some(({ name, files }) => name && files?.length))
    throw new ToolError('unsupported', 'That form also sends a file. Click its button instead.');
  // The event does not leave a shadow root.
  if (form.getRootNode() !== document) listen(form, 'submit', catchSubmission, { capture: true });
  return { url: '', source: 'form' };
};

function isScripted(link: HTMLAnchorElement): boolean {
  return !/^(https?|blob|data):$/.test(link.protocol) || /^(#|$)/.test(link.getAttribute('href') ?? '');
}

function requestOfLink({ href, download }: HTMLAnchorElement): DownloadRequest {
  return { url: href, filename: download };
}

function requestOfForm(form: HTMLFormElement, submitter: HTMLElement | null): DownloadRequest {
  const attribute = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
  const fields = [...new FormData(form, submitter)].map(([name, value]): [string, string] => [
    name,
    typeof value === 'string' ? value : '',
  ]);
  const url = new URL(attribute('action') || location.href, document.baseURI);
  const isMultipart = attribute('enctype').toLowerCase() === 'multipart/form-data';
  if (attribute('method').toLowerCase() === 'post') return { url: url.href, form: { fields, isMultipart } };
  url.search = new URLSearchParams(fields).toString();
  return { url: url.href };
}

export function catchRequest(): void {
  catchesUntil = now() + CATCHING_MS;
  caught = undefined;
}

export const caughtRequest: PageApi['caughtRequest'] = () => {
  catchesUntil = 0;
  return caught;
};

const isCatching = () => now() < catchesUntil;

/** The page's handlers may build the file themselves, or add a token to the request. */
function catchAfterHandlers(event: Event, request: () => DownloadRequest | undefined): void {
  afterHandlers(event, () => {
    const wanted = isCatching() && !event.defaultPrevented && request();
    if (!wanted) return;
    event.preventDefault();
    caught ??= wanted;
  });
}

function catchSubmission(event: SubmitEvent): void {
  if (isCatching()) catchAfterHandlers(event, () => requestOfForm(event.target as HTMLFormElement, event.submitter));
}

export function holdBackRequests(): void {
  onWindow(['submit'], catchSubmission);
  onWindow(['click'], (event) => {
    const link = isCatching() && linkIn(event);
    if (link) catchAfterHandlers(event, () => (isScripted(link) ? undefined : requestOfLink(link)));
  });
  wrapMethod(HTMLFormElement.prototype, 'submit', (proceed, args, form) => {
    if (isCatching()) caught ??= requestOfForm(form, null);
    else proceed(...args);
  });
}
