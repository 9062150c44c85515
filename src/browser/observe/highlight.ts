/** What was last aimed at or found in each tab, which the live view draws a box around. */

import type { Box } from '../../protocol/page/places.ts';
import type { Tab } from '../core/tab.ts';
import type { TabMemory } from '../core/tab-memory.ts';

const SHOWN_MS = { action: 2000, match: 4000 };

export function setHighlight(tab: Tab, kind: keyof typeof SHOWN_MS, box: Box | undefined): void {
  tab.memory.highlight = box && { kind, box, at: Date.now(), url: tab.url };
}

export function highlightIn({ memory: { highlight }, url }: Tab): TabMemory['highlight'] {
  return highlight?.url === url && Date.now() - highlight.at <= SHOWN_MS[highlight.kind] ? highlight : undefined;
}
