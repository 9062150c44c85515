/** Answers the page's questions for its position, with no prompt. */
import { BoundedMap } from '../../common/bounded-map.ts';
import type { Pretence } from '../../protocol/page/overrides.ts';
import { setOwnTimeout } from '../clock.ts';
import { wrapMethod } from '../natives.ts';
import { once, overrides } from './current.ts';

const ACCURACY_METRES = 10;
const MAX_WATCHERS = 100;

const watchers = new BoundedMap<number, PositionCallback>(MAX_WATCHERS);
/** Far from the ids that the browser gives. */
let lastWatcher = 1_000_000;

function tell(callback: PositionCallback): void {
  const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const coords = { ...overrides.position, accuracy: ACCURACY_METRES, ...unknown };
  setOwnTimeout(() => callback({ coords, timestamp: Date.now() } as GeolocationPosition));
}

const answerQuestions = once(() => {
  const { geolocation, permissions } = navigator;
  if (!geolocation) return;
  wrapMethod(geolocation, 'getCurrentPosition', (proceed, args) =>
    overrides.position ? tell(args[0] as PositionCallback) : proceed(...args),
  );
  wrapMethod(geolocation, 'watchPosition', (proceed, args) => {
    if (!overrides.position) return proceed(...args);
    watchers.set(++lastWatcher, args[0] as PositionCallback);
    tell(args[0] as PositionCallback);
    return lastWatcher;
  });
  wrapMethod(geolocation, 'clearWatch', (proceed, [id]) => void (watchers.delete(Number(id)) || proceed(id)));
  if (!permissions) return;
  wrapMethod(permissions, 'query', (proceed, args) => {
    if (!overrides.position || Object(args[0]).name !== 'geolocation') return proceed(...args);
    return Promise.resolve(Object.assign(new EventTarget(), { name: 'geolocation', state: 'granted', onchange: null }));
  });
});

export function pretendPosition(before: Pretence['position']): void {
  answerQuestions();
  const { latitude, longitude } = overrides.position ?? {};
  if (latitude !== before?.latitude || longitude !== before?.longitude)
    for (const watcher of watchers.values()) tell(watcher);
}
