/** What the page script has to tell the daemon, kept until the next call picks it up. */

import { BRIDGE_KEY, HANDOVER_EVENT, type PageEvent } from '../../protocol/page/messages.ts';
import { setOwnTimeout } from '../clock.ts';
import { runsBeforePage, tellEngine } from '../injection.ts';
import { toJson } from '../json.ts';
import { onWindow } from '../natives.ts';

const CAPACITY = 2000;
/** A page shares its storage with its frames of the same origin. */
const HANDOVER_KEY = `${BRIDGE_KEY}:unsent${window === top ? '' : ' in a frame'}`;
const HANDOVER_EVENTS = 100;
const UNCOLLECTED_MS = 500;
const EVENTS_PER_MESSAGE = 50;

let events: PageEvent[] = [];
let dropped = 0;
let isSendingSoon = false;
let requestEvents = 0;

export function requestEventCount(): number {
  return requestEvents;
}

export function reportEvent(event: PageEvent): void {
  if (event.type === 'request') requestEvents++;
  // At once: the daemon must know a password before any address that holds it, and the others before the document goes.
  if (runsBeforePage && /^(password|mock-used|step)$/.test(event.type)) {
    tellEngine(HANDOVER_EVENT, toJson([event]));
    return;
  }
  if (runsBeforePage && !isSendingSoon) {
    isSendingSoon = true;
    setOwnTimeout(send, UNCOLLECTED_MS);
  }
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

function send(): void {
  isSendingSoon = false;
  const unsent = takeEvents();
  while (unsent.length > 0) tellEngine(HANDOVER_EVENT, toJson(unsent.splice(0, EVENTS_PER_MESSAGE)));
}

/** A document's last events go to the engine, or else wait in session storage for the next document of the same origin. */
export function keepEventsAcrossLoads(): void {
  if (runsBeforePage) onWindow(['beforeunload', 'pagehide'], send);
  else passThroughStorage();
}

function passThroughStorage(): void {
  withStorage((storage) => {
    const unsent = storage.getItem(HANDOVER_KEY);
    storage.removeItem(HANDOVER_KEY);
    if (unsent) events = JSON.parse(unsent);
  });
  onWindow(['pagehide'], () => {
    // Storage may reach the disk.
    const unsent = takeEvents()
      .filter(({ type }) => type !== 'password')
      .map((event) => (event.type === 'step' ? { ...event, step: { ...event.step, password: undefined } } : event))
      .slice(-HANDOVER_EVENTS);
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
