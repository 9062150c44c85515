import { startWork, type Work } from './activity.ts';
import { wrap } from './natives.ts';

const LONGEST_AWAITED_TIMER_MS = 500;
const sourceOf = Function.prototype.toString;

export function trackTimers(): void {
  const timeouts = new Map<unknown, Work>();
  const frames = new Map<unknown, Work>();

  const follow = (name: 'setTimeout' | 'requestAnimationFrame', live: Map<unknown, Work>) =>
    wrap(window, name, (proceed, args) => {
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
          work.end();
          work.resume();
          return callback.apply(this, passed);
        },
        ...rest,
      );
      live.set(id, work);
      return id;
    });

  const followCancel = (name: 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame', live: Map<unknown, Work>) =>
    wrap(window, name, (proceed, args) => {
      live.get(args[0])?.end(false);
      live.delete(args[0]);
      return proceed(...args);
    });

  follow('setTimeout', timeouts);
  follow('requestAnimationFrame', frames);
  followCancel('clearTimeout', timeouts);
  followCancel('clearInterval', timeouts);
  followCancel('cancelAnimationFrame', frames);

  wrap(window, 'setInterval', (proceed, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== 'function') return proceed(...args);
    const polling = startWork('');
    return proceed(
      function (this: unknown, ...passed: unknown[]) {
        polling.resume();
        return callback.apply(this, passed);
      },
      ...rest,
    );
  });
}
