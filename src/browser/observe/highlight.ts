/** What was last aimed at or found in each tab, which the live view draws a box around. */

import type { Box } from '../../protocol/page/api.ts';
import type { Tab } from '../core/tab.ts';

const SHOWN_MS = { action: 2000, match: 4000 };

interface Highlight {
  kind: keyof typeof SHOWN_MS;
  /** In the viewport. */
  box: Box;
}

const highlights = new WeakMap<Tab, Highlight & { at: number; url: string }>();

export function setHighlight(tab: Tab, highlight: Highlight | undefined): void {
  if (highlight) highlights.set(tab, { ...highlight, at: Date.now(), url: tab.url });
  else highlights.delete(tab);
}

export function highlightIn(tab: Tab): Highlight | undefined {
  const last = highlights.get(tab);
  return last?.url === tab.url && Date.now() - last.at <= SHOWN_MS[last.kind] ? last : undefined;
}
