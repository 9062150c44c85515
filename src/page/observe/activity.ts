/**
 * Tells the work that an action started from the work that the page was doing anyway.
 *
 * Each action begins a new generation. A timer or request belongs to the generation of the callback that started it,
 * so a poll that was running before stays in the past. A chain that keeps repeating itself may be a poll too. It goes on
 * under the negative of its generation, where it is named and no longer waited for.
 */

import { BoundedMap } from '../../common/bounded-map.ts';
import {
  AWAITED_DEBOUNCE_MS,
  AWAITED_TIMER_MS,
  LOOK_MS,
  NAMED_TIMER_MS,
  POLLING_AFTER_MS,
  SETTLE_MS,
} from '../../common/times.ts';
import type { Question, Trace } from '../../protocol/page/watch.ts';
import { passTurns, setOwnTimeout } from '../clock.ts';
import { listen, now, onWindow, postToPort, wrapMethod } from '../natives.ts';

const BACKGROUND = 0;
/** What the page starts before any action. */
const LOAD = 1;
const POLLING_AFTER_REPEATS = 2;
const MAX_PENDING = 1000;
const MAX_NAMED = 20;
const MAX_SIGNATURES = 200;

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

interface Entry {
  description: string;
  generation: number;
  key: string;
  /** A timer's. */
  delay: number;
  /** `later`: an interval, or a long timer that has run before. `outlasted`: a wait for it has ended in vain. */
  state: 'awaited' | 'later' | 'outlasted';
}

let generation = LOAD;
let watchEnds = now() + SETTLE_MS;
/** The generation of the running callback, if it is one that we know. */
let cause: number | undefined;
let messagesInFlight = 0;
/** Counts input events. The same work for each key or field is no poll. */
let inputs = 0;
const live = new BoundedMap<Work, Entry>(MAX_PENDING);
/** The same request would hang again at each field of a form. */
const outlastedKeys = new Set<string>();
/** Reads that had outlasted a wait, and were still open as this action began. Another such is a long poll's next round. */
let heldOpen = new Set<string>();
const repeats = new BoundedMap<string, { since: number; count: number; inputs: number }>(500);
/** Work seen to start by itself, from timers that were set before this script arrived. */
const backgroundSignatures = new BoundedMap<string, true>(MAX_SIGNATURES);
/** Work that started by itself since the last look. It is the action's after all if that goes on, as from another frame. */
const lateSignatures = new Set<string>();

export function beginGeneration(): void {
  generation++;
  watchEnds = now() + SETTLE_MS;
  for (const signature of lateSignatures) backgroundSignatures.set(signature, true);
  lateSignatures.clear();
  outlastedKeys.clear();
  const isHeld = ({ state, key }: Entry) => state === 'outlasted' && key.startsWith('GET ');
  heldOpen = new Set([...live.values()].filter(isHeld).map(({ key }) => withoutNumbers(key)));
  repeats.clear();
}

/** The daemon is still following the same action. */
export function continueWatch(): void {
  lateSignatures.clear();
}

const withoutNumbers = (key: string) => key.replace(/\d+/g, '');
const entriesOf = (wanted: number) => [...live.values()].filter((entry) => entry.generation === wanted);
const descriptionsOf = (entries: Entry[]) => entries.map(({ description }) => description);

function awaitedEntries({ isPatient }: Question): Entry[] {
  const longest = isPatient ? AWAITED_DEBOUNCE_MS : AWAITED_TIMER_MS;
  return entriesOf(generation).filter(({ state, delay }) => state === 'awaited' && delay <= longest);
}

export function pendingWork(question: Question): string[] {
  const pending = descriptionsOf(awaitedEntries(question));
  watchEnds = now() + (pending.length > 0 ? SETTLE_MS : LOOK_MS);
  return pending;
}

export function giveUpOnWork(question: Question): void {
  for (const entry of awaitedEntries(question)) {
    entry.state = 'outlasted';
    if (entry.delay === 0) outlastedKeys.add(entry.key);
  }
}

/** The action's work that is named and not waited for. */
export function workTraces(): Trace[] {
  const traceOf = ({ description: text, state, delay, generation: own }: Entry): Trace => ({
    kind: own < 0 ? 'repeating' : state === 'outlasted' ? 'unfinished' : 'postponed',
    text,
    isMinor: delay > NAMED_TIMER_MS,
  });
  // What a load sets for later is no news.
  const isLeft = ({ state, delay }: Entry) =>
    state === 'outlasted' || (generation > LOAD && (state === 'later' || delay > AWAITED_TIMER_MS));
  const entries = [...entriesOf(generation).filter(isLeft), ...entriesOf(-generation)];
  return entries
    .sort((a, b) => a.delay - b.delay)
    .slice(0, MAX_NAMED)
    .map(traceOf);
}

const isComing = ({ state, delay }: Entry) => state !== 'later' && delay <= NAMED_TIMER_MS;

/** What actions have started that will end by itself. */
export function workOfActions(): string[] {
  return descriptionsOf(
    [...live.values()].filter(
      (entry) =>
        entry.generation > LOAD && isComing(entry) && (entry.state === 'awaited' || entry.generation === generation),
    ),
  );
}

export function workOfLoad(): string[] {
  return descriptionsOf(entriesOf(LOAD).filter(isComing));
}

/** A request of the load or of the last action that has not been answered in all the time that it was waited for. */
export function outlastedWork(): string | undefined {
  return entriesOf(generation).find(({ state, delay }) => state === 'outlasted' && delay === 0)?.description;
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
export function startWork(
  signature: string,
  description: string,
  { request = '', delay = 0, repeat = false } = {},
): Work {
  const known = knownCause();
  const key = (known !== undefined && request) || signature;
  // A poll that asks something new has got its answer, and moved on.
  const movesOn = known === -generation && request !== '' && !repeats.has(key);
  const isLong = repeat || delay > AWAITED_TIMER_MS;
  // A long timer of unknown cause is the next round of a poll that began before this script came.
  const isStray = isLong && known === undefined && generation > LOAD;
  const own = isStray ? BACKGROUND : generationFor(key, movesOn ? generation : known);
  const history = own === generation ? repeats.get(key) : undefined;
  const work: Work = {
    resume: () => enter(repeat ? BACKGROUND : own),
    end(ran = true) {
      if (live.delete(work) && ran && history) history.count++;
    },
  };
  const hangs = outlastedKeys.has(key) || (heldOpen.size > 0 && heldOpen.has(withoutNumbers(key)));
  const state = repeat || (isLong && history?.count) ? 'later' : hangs ? 'outlasted' : 'awaited';
  if (own !== BACKGROUND) live.set(work, { description, generation: own, key, delay, state });
  return work;
}

/** Work that the page has asked of the browser, which may never show a sign of it. */
export function expectWork(description: string, turns: number): Work {
  const work = startWork(description, description);
  void passTurns(turns, () => !live.has(work)).then(() => work.end());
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
  const reset = () => {
    cause = undefined;
    resetQueued = false;
  };
  listen(channel.port1, 'message', reset);
  // The message is lost if the page is put away for the way back.
  onWindow<PageTransitionEvent>(['pageshow'], ({ persisted }) => persisted && reset());
  channel.port1.start();
  onWindow(INPUT_EVENTS, (event) => {
    if (event.isTrusted) enterAction();
    if (cause === generation) inputs++;
  });
  // React and others schedule their rendering as a message to themselves.
  wrapMethod(MessagePort.prototype, 'postMessage', (proceed, args) => {
    const work = startWork('message', 'rendering');
    if (live.get(work)?.generation === generation) {
      messagesInFlight++;
      setOwnTimeout(() => {
        messagesInFlight--;
        work.end();
      }, 1);
    } else work.end();
    return proceed(...args);
  });
}
