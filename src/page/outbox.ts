/** What the page script has to tell the daemon, kept until the next call picks it up. */
import { BRIDGE_KEY, type PageEvent } from '../common/page-messages.ts';
import { toJson } from './json.ts';
import { onWindow } from './natives.ts';

const CAPACITY = 2000;
const HANDOVER_KEY = `${BRIDGE_KEY}:unsent`;
const HANDOVER_EVENTS = 100;

let events: PageEvent[] = [];
let dropped = 0;

export function report(event: PageEvent): void {
  if (events.push(event) <= CAPACITY) return;
  events.shift();
  dropped++;
}

export function takeEvents(): PageEvent[] {
  const taken: PageEvent[] = dropped > 0 ? [{ type: 'dropped', count: dropped }, ...events] : events;
  events = [];
  dropped = 0;
  return taken;
}

/** A document's last events wait in session storage for the next document of the same origin. */
export function handOverEvents(): void {
  withStorage((storage) => {
    const unsent = storage.getItem(HANDOVER_KEY);
    storage.removeItem(HANDOVER_KEY);
    if (unsent) events = JSON.parse(unsent);
  });
  onWindow(['pagehide'], () => {
    const unsent = takeEvents().slice(-HANDOVER_EVENTS);
    if (unsent.length > 0) withStorage((storage) => storage.setItem(HANDOVER_KEY, toJson(unsent)));
  });
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    // Sandboxed documents have no storage, and a full one takes no more.
  }
}
