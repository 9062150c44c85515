import type { EventEmitter } from 'node:events';
import type { TabEvent } from '../../engine/backend.ts';
import type { FrameKey } from '../../protocol/page/api.ts';
import type { PageEvent } from '../../protocol/page/messages.ts';
import type { PageVisit } from '../../protocol/window/messages.ts';
import type { Tab } from './tab.ts';

/** How the core tells the features above it what it has seen, without knowing them. */
export type BrowserEvents = EventEmitter<{
  /** A tab's top document has answered. */
  answer: [tab: Tab, page: PageVisit, hadInput: boolean];
  /** The page script's word, which a page can forge. `site` is whose document it came from. */
  'page-event': [tab: Tab, event: PageEvent, site: string, frames: FrameKey[]];
  /** The backend's word. */
  'tab-event': [tab: Tab, event: TabEvent];
}>;
