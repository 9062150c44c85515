/**
 * Tells the work that an action started from the work that the page was doing anyway.
 *
 * Each action begins a new generation. A timer or request belongs to the generation of the callback that started it,
 * so a poll that was running before stays in the past. A chain that keeps repeating itself may be a poll too. It goes on
 * under the negative of its generation, where it is named and no longer waited for.
 */

import { BoundedMap } from '../../common/bounded-map.ts';
import { setOwnTimeout } from '../clock.ts';
import { listen, now, onWindow, postToPort, wrapMethod } from '../natives.ts';

const BACKGROUND = 0;
const POLLING_AFTER_MS = 600;
const POLLING_AFTER_REPEATS = 2;
const MAX_PENDING = 1000;
const MAX_NAMED = 3;
const MAX_SIGNATURES = 200;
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
/** Counts input events. The same work for each key or field is no poll. */
let inputs = 0;
const pending = new Map<Work, string>();
const repeating = new Map<Work, string>();
const postponed = new Map<Work, string>();
const repeats = new BoundedMap<string, { since: number; count: number; inputs: number }>(500);
/** Work seen to start by itself, from timers that were set before this script arrived. */
const backgroundSignatures = new BoundedMap<string, true>(MAX_SIGNATURES);
/** Work that started by itself since the last look. It is the action's after all if that goes on, as from another frame. */
const lateSignatures = new Set<string>();

export function beginWatch(): void {
  generation++;
  watchEnds = now() + LONGEST_WATCH_MS;
  for (const signature of lateSignatures) backgroundSignatures.set(signature, true);
  lateSignatures.clear();
  pending.clear();
  repeating.clear();
  postponed.clear();
  repeats.clear();
}

/** The daemon is still following the same action. */
export function continueWatch(): void {
  lateSignatures.clear();
}

export function pendingWork(): string[] {
  watchEnds = now() + (pending.size > 0 ? LONGEST_WATCH_MS : 100);
  return [...pending.values()];
}

/** The action's work that is named and not waited for. */
export function unawaitedWork(): { repeating: string[]; postponed: string[] } {
  const named = (list: Map<Work, string>) => [...new Set(list.values())].slice(0, MAX_NAMED);
  return { repeating: named(repeating), postponed: named(postponed) };
}

export function isInAction(): boolean {
  return cause === generation || (cause === undefined && messagesInFlight > 0);
}

/** Marks the running code as the action's own. */
export function enterAction(): void {
  enter(generation);
}

function knownCause(): number | undefined {
  return cause ?? (messagesInFlight > 0 ? generation : undefined);
}

/**
 * `signature` is the same for each round of a poll. `request` tells apart the requests of one signature, such as those to
 * a GraphQL endpoint.
 */
export function startWork(signature: string, description: string, request?: string): Work {
  const known = knownCause();
  const key = known === undefined ? signature : (request ?? signature);
  // A poll that asks something new has got its answer, and moved on.
  const movesOn = known === -generation && request !== undefined && !repeats.has(key);
  const own = generationFor(key, movesOn ? generation : known);
  const work: Work = {
    resume: () => enter(own),
    end(ran = true) {
      repeating.delete(work);
      const history = pending.delete(work) && ran ? repeats.get(key) : undefined;
      if (history) history.count++;
    },
  };
  const list = own === generation ? pending : own === -generation ? repeating : undefined;
  if (list && list.size < MAX_PENDING) list.set(work, description);
  return work;
}

/** Work that is never waited for, nor is what it starts. With a `description`, it is named if the action set it up. */
export function postponeWork(description: string | undefined): Work {
  const work: Work = { resume: () => enter(BACKGROUND), end: () => postponed.delete(work) };
  const isOwn = Math.abs(knownCause() ?? BACKGROUND) === generation;
  if (description && isOwn && postponed.size < MAX_PENDING) postponed.set(work, description);
  return work;
}

/** Work with no end of its own, which counts for this long. */
export function expectWork(description: string, ms: number): Work {
  const work = startWork(description, description);
  setOwnTimeout(work.end, ms);
  return work;
}

function generationFor(key: string, known: number | undefined): number {
  if (known === -generation) return known;
  if (known === undefined ? backgroundSignatures.has(key) : known !== generation) return BACKGROUND;
  if (known === undefined && now() > watchEnds && lateSignatures.size < MAX_SIGNATURES) lateSignatures.add(key);
  const last = repeats.get(key);
  const history = last?.inputs === inputs ? last : { since: now(), count: 0, inputs };
  repeats.set(key, history);
  const isPolling = history.count >= POLLING_AFTER_REPEATS && now() - history.since > POLLING_AFTER_MS;
  return isPolling ? -generation : generation;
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
  onWindow(INPUT_EVENTS, (event) => {
    if (event.isTrusted) enterAction();
    if (cause === generation) inputs++;
  });
  // React and others schedule their rendering as a message to themselves.
  wrapMethod(MessagePort.prototype, 'postMessage', (proceed, args) => {
    const work = startWork('message', 'rendering');
    if (pending.has(work)) {
      messagesInFlight++;
      setOwnTimeout(() => {
        messagesInFlight--;
        work.end();
      }, 1);
    } else work.end();
    return proceed(...args);
  });
}
