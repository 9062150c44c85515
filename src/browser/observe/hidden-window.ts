/** What an agent is told about a hidden window, in which a part of a page can wait for a frame that never comes. */

import type { TabContext } from '../core/tab-context.ts';

export const UNCOVER = 'Ask your user to uncover a part of the browser window.';
export const HIDDEN_WINDOW = `The window is hidden, so what the page draws or loads only when seen may be missing. ${UNCOVER}`;

/** Call at the end of each call in a tab. Tells once for each document. */
export function noteIfHidden({ tab, top }: TabContext, hasSaidSo: boolean): void {
  if (top.windowState !== 'hidden' || top.url === 'about:blank' || tab.memory.hiddenToldDoc === top.doc) return;
  tab.memory.hiddenToldDoc = top.doc;
  if (!hasSaidSo) tab.notices.add(HIDDEN_WINDOW);
}
