import { wrapMethod } from '../natives.ts';
import { startWork, type Work } from './activity.ts';

const LONGEST_AWAITED_TIMER_MS = 500;
const SHORT_TIMER_MS = 100;
const sourceOf = Function.prototype.toString;

const timeouts = new Map<unknown, Work>();
const frames = new Map<unknown, Work>();
/** Timeouts and intervals that are short enough to drive an animation. */
const shortTimers = new Set<unknown>();

/** Whether any of the page's timers may run within the next few frames. */
export function hasShortTimers(): boolean {
  return frames.size + shortTimers.size > 0;
}

export function trackTimers(): void {
  const follow = (name: 'setTimeout' | 'requestAnimationFrame', live: Map<unknown, Work>) =>
    wrapMethod(window, name, (proceed, args) => {
      const [callback, ...rest] = args;
      const delay = Number(rest[0]) || 0;
      if (typeof callback !== 'function') return proceed(...args);
      // Hidden pages get no frames.
      const isAwaited = name === 'setTimeout' ? delay <= LONGEST_AWAITED_TIMER_MS : !document.hidden;
      const work = isAwaited
        ? startWork(`${delay} ${sourceOf.call(callback).slice(0, 100)}`, 'a timer')
        : startWork('');
      const id = proceed(
        function (this: unknown, ...passed: unknown[]) {
          live.delete(id);
          if (live === timeouts) shortTimers.delete(id);
          work.end();
          work.resume();
          return callback.apply(this, passed);
        },
        ...rest,
      );
      live.set(id, work);
      if (live === timeouts && delay <= SHORT_TIMER_MS) shortTimers.add(id);
      return id;
    });

  const followCancel = (name: 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame', live: Map<unknown, Work>) =>
    wrapMethod(window, name, (proceed, args) => {
      live.get(args[0])?.end(false);
      live.delete(args[0]);
      if (live === timeouts) shortTimers.delete(args[0]);
      return proceed(...args);
    });

  follow('setTimeout', timeouts);
  follow('requestAnimationFrame', frames);
  followCancel('clearTimeout', timeouts);
  followCancel('clearInterval', timeouts);
  followCancel('cancelAnimationFrame', frames);

  wrapMethod(window, 'setInterval', (proceed, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== 'function') return proceed(...args);
    const polling = startWork('');
    const id = proceed(
      function (this: unknown, ...passed: unknown[]) {
        polling.resume();
        return callback.apply(this, passed);
      },
      ...rest,
    );
    if ((Number(rest[0]) || 0) <= SHORT_TIMER_MS) shortTimers.add(id);
    return id;
  });
}
