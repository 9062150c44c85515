/** Under WebDriver the browser leaves a page whatever it warns of, so the page's handlers are asked beforehand. */

import type { PageApi } from '../../protocol/page/api.ts';
import { listen, onWindow, wrapMethod } from '../natives.ts';
import { reportEvent } from './outbox.ts';

/** The history entries on either side that are known to be this document's own. */
let own = { back: 0, forward: 0 };
let expectedWay: 'back' | 'forward' | undefined;
/** The handlers have just had their event and raised no warning. Some send a beacon, and must not run twice. */
let wereAsked = false;

const warns = (event: BeforeUnloadEvent) => event.defaultPrevented || Boolean(event.returnValue);

export const warnsOfLeaving: PageApi['warnsOfLeaving'] = (way) => {
  expectedWay = way === 'load' ? undefined : way;
  if (expectedWay && own[expectedWay] > 0) return false;
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  window.dispatchEvent(event);
  wereAsked = !warns(event);
  return warns(event);
};

/** Call after all else that listens for `beforeunload`. */
export function trackUnsavedWork(): void {
  onWindow<BeforeUnloadEvent>(['beforeunload'], (event) => {
    if (!event.isTrusted) return;
    if (wereAsked) event.stopImmediatePropagation();
    else listen(window, 'beforeunload', () => warns(event) && reportEvent({ type: 'warning' }), { once: true });
    wereAsked = false;
  });
  onWindow(['input', 'pointerdown'], () => {
    wereAsked = false;
  });
  wrapMethod(History.prototype, 'pushState', (proceed, args) => {
    proceed(...args);
    own = { back: own.back + 1, forward: 0 };
  });
  onWindow(['popstate'], () => {
    const step = expectedWay === 'back' ? 1 : -1;
    own = expectedWay
      ? { back: Math.max(own.back - step, 0), forward: Math.max(own.forward + step, 0) }
      : { back: 0, forward: 0 };
    expectedWay = undefined;
    wereAsked = false;
  });
}
