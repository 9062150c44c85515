import { clip } from '../../common/text.ts';
import type { BrowserEvents } from '../core/events.ts';
import { isOwnerTyping } from '../core/tab.ts';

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
