import { AWAITED_TIMER_MS, NAMED_TIMER_MS } from '../../common/times.ts';
import { runIfOverdue, runInHiddenFrame } from '../clock.ts';
import { wrapMethod } from '../natives.ts';
import { startWork, type Work } from './activity.ts';

const SHORT_TIMER_MS = 100;
const sourceOf = Function.prototype.toString;
const cancelNative = { timer: window.clearTimeout.bind(window), frame: window.cancelAnimationFrame.bind(window) };

interface Scheduled {
  work: Work;
  /** Takes it off the hidden window's clock. */
  withdraw(): void;
  /** An interval's. */
  period?: number;
}

const timers = new Map<number, Scheduled>();
const frames = new Map<number, Scheduled>();
/** Timeouts and intervals that are short enough to drive an animation. */
const shortTimers = new Set<number>();

/** Whether any of the page's timers may run within the next few frames. */
export function hasShortTimers(): boolean {
  return frames.size + shortTimers.size > 0;
}

function forget(live: Map<number, Scheduled>, id: number, ran: boolean): void {
  live.get(id)?.work.end(ran);
  live.get(id)?.withdraw();
  live.delete(id);
  if (live === timers) shortTimers.delete(id);
}

export function hasRunningInterval(): boolean {
  return [...timers.values()].some(({ period = Infinity }) => period <= NAMED_TIMER_MS);
}

function workFor(callback: unknown, delay: number, repeat = false): Work {
  const description =
    repeat || delay > AWAITED_TIMER_MS ? `${repeat ? 'an interval' : 'a timer'} of ${Math.round(delay)} ms` : 'a timer';
  // Not the delay itself, which many polls vary at random.
  const signature = `${delay < SHORT_TIMER_MS} ${delay > AWAITED_TIMER_MS} ${sourceOf.call(callback).slice(0, 100)}`;
  return startWork(signature, description, { delay: Math.max(delay, 1), repeat });
}

export function trackTimers(): void {
  wrapMethod(window, 'setTimeout', (proceed, args) => {
    const [callback, given, ...passed] = args;
    if (typeof callback !== 'function') return proceed(...args);
    const delay = Number(given) || 0;
    // The driver's own time limit for a command, whose call has no address.
    if (delay > NAMED_TIMER_MS && !new Error().stack?.includes('://')) return proceed(...args);
    const work = workFor(callback, delay);
    const run = () => {
      cancelNative.timer(id);
      forget(timers, id, true);
      work.resume();
      callback.apply(window, passed);
    };
    const id: number = proceed(run, given);
    timers.set(id, { work, withdraw: runIfOverdue(run, delay) });
    if (delay <= SHORT_TIMER_MS) shortTimers.add(id);
    return id;
  });

  wrapMethod(window, 'setInterval', (proceed, args) => {
    const [callback, given, ...passed] = args;
    if (typeof callback !== 'function') return proceed(...args);
    const delay = Number(given) || 0;
    // The browser's own tick is left out once the hidden window's clock has run in its place.
    let ranAhead = false;
    const tick = (isAhead: boolean) => {
      const isSkipped = ranAhead && !isAhead;
      ranAhead = isAhead;
      if (isSkipped) return;
      scheduled.withdraw();
      scheduled.withdraw = runIfOverdue(() => tick(true), Math.max(delay, 4));
      scheduled.work.resume();
      callback.apply(window, passed);
    };
    const scheduled = {
      work: workFor(callback, delay, true),
      period: delay,
      withdraw: runIfOverdue(() => tick(true), delay),
    };
    const id = proceed(() => tick(false), given);
    timers.set(id, scheduled);
    if (delay <= SHORT_TIMER_MS) shortTimers.add(id);
    return id;
  });

  wrapMethod(window, 'requestAnimationFrame', (proceed, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return proceed(...args);
    const work = workFor(callback, 0);
    const run = (time: number) => {
      cancelNative.frame(id);
      forget(frames, id, true);
      work.resume();
      callback(time);
    };
    const id: number = proceed(run);
    frames.set(id, { work, withdraw: runInHiddenFrame(run) });
    return id;
  });

  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    wrapMethod(window, name, (proceed, args) => {
      forget(name === 'cancelAnimationFrame' ? frames : timers, Number(args[0]), false);
      return proceed(...args);
    });
  }
}
