/**
 * Tells the work that an action started from the work that the page was doing anyway.
 *
 * Each action begins a new generation. A timer or request belongs to the generation of the callback that started it,
 * so a poll that was running before stays in the past. A chain that keeps repeating itself is a poll too.
 */

import { BoundedMap } from '../../common/bounded-map.ts';
import { setOwnTimeout } from '../clock.ts';
import { listen, now, onWindow, postToPort, wrapMethod } from '../natives.ts';

const BACKGROUND = 0;
const POLLING_AFTER_MS = 600;
const POLLING_AFTER_REPEATS = 2;
const MAX_PENDING = 1000;
const LONGEST_WATCH_MS = 5000;
const INPUT_EVENTS = [
  'pointerdown',
  'pointerup',
  'pointermove',
  'click',
  'keydown',
  'keyup',
  'input',
  'change',
  'submit',
  'drop',
];

export interface Work {
  /** Call first thing in the work's callback: what that starts has the same cause. */
  resume(): void;
  /** Call when the work is over or was cancelled. */
  end(ran?: boolean): void;
}

let generation = 1;
let watchEnds = now() + LONGEST_WATCH_MS;
/** The generation of the running callback, if it is one that we know. */
let cause: number | undefined;
let messagesInFlight = 0;
const pending = new Map<Work, string>();
const repeats = new BoundedMap<string, { since: number; count: number }>(500);
/** Work seen to start by itself, from timers that were set before this script arrived. */
const backgroundSignatures = new BoundedMap<string, true>(200);

export function beginWatch(): void {
  generation++;
  watchEnds = now() + LONGEST_WATCH_MS;
  pending.clear();
  repeats.clear();
}

export function pendingWork(): string[] {
  watchEnds = now() + (pending.size > 0 ? LONGEST_WATCH_MS : 100);
  return [...pending.values()];
}

export function isInAction(): boolean {
  return cause === generation || (cause === undefined && messagesInFlight > 0);
}

/** Marks the running code as the action's own. */
export function enterAction(): void {
  enter(generation);
}

/** `signature` is the same for each round of a poll. Work without a `description` is followed and never waited for. */
export function startWork(signature: string, description?: string): Work {
  const own = description === undefined ? BACKGROUND : generationFor(signature);
  const work: Work = {
    resume: () => enter(own),
    end(ran = true) {
      const history = pending.delete(work) && ran ? repeats.get(signature) : undefined;
      if (history) history.count++;
    },
  };
  if (description !== undefined && own === generation && pending.size < MAX_PENDING) pending.set(work, description);
  return work;
}

/** Work with no end of its own, which counts for this long. */
export function expectWork(description: string, ms: number): Work {
  const work = startWork(description, description);
  setOwnTimeout(work.end, ms);
  return work;
}

function generationFor(signature: string): number {
  const known = cause ?? (messagesInFlight > 0 ? generation : undefined);
  if (known === undefined && now() > watchEnds) backgroundSignatures.set(signature, true);
  if (known === undefined ? backgroundSignatures.has(signature) : known !== generation) return BACKGROUND;
  const history = repeats.get(signature) ?? { since: now(), count: 0 };
  repeats.set(signature, history);
  const isPolling = history.count >= POLLING_AFTER_REPEATS && now() - history.since > POLLING_AFTER_MS;
  return isPolling ? BACKGROUND : generation;
}

const channel = new MessageChannel();
let resetQueued = false;

/** The cause holds until the next task, so that it covers the promise callbacks that follow. */
function enter(of: number): void {
  cause = of;
  if (!resetQueued) postToPort.call(channel.port2, null);
  resetQueued = true;
}

export function trackActivity(): void {
  listen(channel.port1, 'message', () => {
    cause = undefined;
    resetQueued = false;
  });
  channel.port1.start();
  onWindow(INPUT_EVENTS, (event) => event.isTrusted && enterAction());
  // React and others schedule their rendering as a message to themselves.
  wrapMethod(MessagePort.prototype, 'postMessage', (proceed, args) => {
    const work = startWork('message', 'rendering');
    if (pending.has(work)) {
      messagesInFlight++;
      setOwnTimeout(() => {
        messagesInFlight--;
        work.end();
      }, 1);
    }
    return proceed(...args);
  });
}
