/** What a page may do only after real input. Under input by script the browser refuses it, and tells nobody. */

import { isWebUrl, parseUrl } from '../../../common/address.ts';
import type { GestureNeed } from '../../../protocol/page/watch.ts';
import { linkIn } from '../../dom/tree.ts';
import { afterHandlers, now, onWindow, wrapMethod } from '../../natives.ts';

/** For as long as a real click would have counted as the cause. */
const AFTER_INPUT_MS = 5000;
const MAX_NEEDS = 5;

let needs: GestureNeed[] = [];
let isInGesture = false;
let inputAt = Number.NEGATIVE_INFINITY;

export function noteScriptInput(): void {
  inputAt = now();
}

export function forgetGestureNeeds(): void {
  needs = [];
}

export function gestureNeeds(): GestureNeed[] {
  return needs;
}

/** Call as a real key begins and ends to carry input by script. */
export function noteGesture(isUnderWay: boolean): void {
  isInGesture = isUnderWay;
}

function note(need: GestureNeed): void {
  if (now() - inputAt < AFTER_INPUT_MS && needs.length < MAX_NEEDS) needs.push(need);
}

/** Whether a link or form with this target needs a window that does not exist yet. */
export function opensWindow(given: string | null): boolean {
  const target = given || (document.querySelector('base[target]')?.getAttribute('target') ?? '');
  if (/^(_self|_parent|_top|)$/i.test(target) || target === window.name) return false;
  return /^_blank$/i.test(target) || !hasFrameNamed(window.top ?? window, target);
}

function hasFrameNamed(outer: Window, name: string): boolean {
  try {
    // A window of another origin gives its frames by name too, and throws for any other name.
    const named = Reflect.get(outer, name);
    if (named && named.window === named) return true;
  } catch {}
  return Array.from({ length: outer.length }).some((_, index) => outer[index] && hasFrameNamed(outer[index], name));
}

export function trackGestureNeeds(): void {
  onWindow(['pointerdown', 'keydown'], ({ isTrusted }) => {
    if (isTrusted) inputAt = Number.NEGATIVE_INFINITY;
  });
  onWindow<MouseEvent>(['click', 'auxclick'], (event) => {
    const link = !event.isTrusted && now() - inputAt < AFTER_INPUT_MS && linkIn(event);
    if (!link || event.button === 2) return;
    afterHandlers(event, () => {
      const url = parseUrl(link.href);
      if (event.defaultPrevented || !url || !isWebUrl(url) || link.hasAttribute('download')) return;
      // The browser opens a tab for these only if they are real.
      const asksForTab = event.button === 1 || (/Mac/.test(navigator.platform) ? event.metaKey : event.ctrlKey);
      if (!asksForTab && (isInGesture || !opensWindow(link.target))) return;
      event.preventDefault();
      note({ kind: 'tab', url: url.href.slice(0, 8000) });
    });
  });
  onWindow<SubmitEvent>(['submit'], (event) => {
    const target = event.submitter?.getAttribute('formtarget') ?? (event.target as Element).getAttribute('target');
    afterHandlers(
      event,
      () => !event.defaultPrevented && !isInGesture && opensWindow(target) && note({ kind: 'popup' }),
    );
  });
  wrapMethod(window, 'open', (proceed, args) => {
    const popup = proceed(...args);
    if (!popup) note({ kind: 'popup' });
    return popup;
  });
  wrapMethod(Document.prototype, 'execCommand', (proceed, args) => {
    const isDone = proceed(...args);
    if (!isDone && /^(copy|cut|paste)$/i.test(String(args[0]))) note({ kind: 'clipboard' });
    return isDone;
  });
  const noteRefusal = (kind: 'clipboard' | 'full screen', asking: Promise<unknown>) =>
    asking.catch((error) => {
      note({ kind });
      throw error;
    });
  // Only a secure page has a clipboard.
  for (const method of window.Clipboard ? (['read', 'readText', 'write', 'writeText'] as const) : [])
    wrapMethod(Clipboard.prototype, method, (proceed, args) => noteRefusal('clipboard', proceed(...args)));
  wrapMethod(Element.prototype, 'requestFullscreen', (proceed, args) => noteRefusal('full screen', proceed(...args)));
}
