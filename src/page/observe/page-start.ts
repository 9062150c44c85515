import type { PageApi } from '../../protocol/page/api.ts';
import { isFrame } from '../dom/tree.ts';
import { listen, onWindow, wrapMethod } from '../natives.ts';

let restoredAt: number | undefined;
let loads = 0;
/** Rises with each move to another entry of the history. */
export let historyEntry = 0;

export function notePageStarts(): void {
  onWindow(['popstate'], () => historyEntry++);
  wrapMethod(History.prototype, 'pushState', (proceed, args) => {
    proceed(...args);
    historyEntry++;
  });
  onWindow<PageTransitionEvent>(['pageshow'], ({ persisted }) => {
    if (persisted) restoredAt = Date.now();
  });
  listen(document, 'load', ({ target }) => target instanceof Element && isFrame(target) && loads++, { capture: true });
}

export const pageStart: PageApi['pageStart'] = () => ({
  startedAt: restoredAt ?? Math.floor(performance.timeOrigin),
  url: performance.getEntriesByType('navigation')[0]?.name ?? location.href,
});

export const frameLoads: PageApi['frameLoads'] = () => loads;
