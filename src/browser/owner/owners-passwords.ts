import { clip } from '../../common/text.ts';
import type { BrowserEvents } from '../core/events.ts';
import type { Tab } from '../core/tab.ts';

const LATE_EVENT_MS = 3000;

/** Passes on what the owner types into password fields, so that it can be masked. `key` names one entry of it. */
export function hearOwnersPasswords(
  events: BrowserEvents,
  listener: (value: string, where: { key: string; field: string }) => void,
): void {
  events.on('page-event', (tab, event) => {
    if (event.type !== 'password' || !isOwnerTyping(tab)) return;
    listener(String(event.value), { key: `${tab.id} ${clip(String(event.entry), 100)}`, field: String(event.field) });
  });
}

/** Only then may a page have a text masked, or any page could blank out what the log says of it. */
function isOwnerTyping(tab: Tab): boolean {
  const earlier = Date.now() - LATE_EVENT_MS;
  return tab.isPrivateAt(earlier) || tab.isPrivateAt(Date.now()) || tab.ownerInputAt > earlier;
}
