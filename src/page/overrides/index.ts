import { LISTENING_EVENT, OVERRIDES_EVENT, type Overrides } from '../../protocol/page/overrides.ts';
import { tellChildFrames } from '../dom/bridges.ts';
import { runsBeforePage } from '../injection.ts';
import { listen } from '../natives.ts';
import { once, overrideGetter, overrides, replaceOverrides } from './current.ts';
import { pretendLocale } from './locale.ts';
import { applyMediaFeatures, noteMediaQueries } from './media-features.ts';
import { pretendPosition } from './position.ts';
import { pretendTimeZone } from './time-zone.ts';

const TOUCH_POINTS = 5;

const pretendConnection = once(() =>
  overrideGetter(Navigator.prototype, 'onLine', () => (overrides.isOffline ? false : undefined)),
);

const pretendDevice = once(() => {
  overrideGetter(Navigator.prototype, 'platform', () => overrides.device?.platform);
  // A desktop build may lack the property.
  const touchPoints = navigator.maxTouchPoints;
  Reflect.defineProperty(Navigator.prototype, 'maxTouchPoints', {
    configurable: true,
    get: () => (overrides.device ? TOUCH_POINTS : touchPoints),
  });
  for (const name of ['width', 'availWidth'])
    overrideGetter(Screen.prototype, name, () => overrides.device?.screen.width);
  for (const name of ['height', 'availHeight'])
    overrideGetter(Screen.prototype, name, () => overrides.device?.screen.height);
});

export function setOverrides(next: Overrides): void {
  const before = overrides;
  if (next.version === before.version) return;
  replaceOverrides(next);
  if (next.isOffline) pretendConnection();
  if (next.device) pretendDevice();
  if (next.locale || next.timeZone) pretendLocale();
  if (next.timeZone) pretendTimeZone();
  if (next.position) pretendPosition(before.position);
  applyMediaFeatures();
  if (next.isOffline !== before.isOffline) dispatchEvent(new Event(next.isOffline ? 'offline' : 'online'));
  if (next.locale !== before.locale) dispatchEvent(new Event('languagechange'));
  // The daemon visits only frames that can be seen.
  tellChildFrames((bridge) => bridge.setOverrides(next));
}

export function awaitOverrides(): void {
  noteMediaQueries();
  if (!runsBeforePage) return;
  const takeIn = (event: CustomEvent<string>) => {
    event.preventDefault();
    setOverrides(JSON.parse(event.detail));
  };
  listen(window, OVERRIDES_EVENT, takeIn, { once: true });
  dispatchEvent(new Event(LISTENING_EVENT));
}
