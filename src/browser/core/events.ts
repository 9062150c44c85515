import type { EventEmitter } from 'node:events';
import type { TabEvent } from '../../engine/backend.ts';
import type { PageEvent } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { PageVisit } from '../../protocol/window/messages.ts';
import type { Profile } from './profile.ts';
import type { Tab } from './tab.ts';

/** How the core tells the features above it what it has seen, without knowing them. */
export type BrowserEvents = EventEmitter<EventArguments>;

interface EventArguments {
  /** A tab's top document has answered. */
  answer: [tab: Tab, page: PageVisit, hadInput: boolean];
  /** The page script's word, which a page can forge. `site` is whose document it came from. */
  'page-event': [tab: Tab, event: PageEvent, site: string, frames: FrameKey[]];
  /** The backend's word. */
  'tab-event': [tab: Tab, event: TabEvent];
}

/** For a listener that serves one profile, and must not outlast it. */
export function listenWhileOpen<Name extends keyof EventArguments>(
  profile: Profile,
  events: EventEmitter,
  name: Name,
  listener: (...told: EventArguments[Name]) => void,
): void {
  // Each open profile has one, which is no leak to warn of.
  events.setMaxListeners(0).on(name, listener as () => void);
  profile.once('closed', () => events.off(name, listener as () => void));
}
