import { setTimeout as sleep } from 'node:timers/promises';
import { isSameSpot, type Point } from '../../protocol/page/api.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';

const DOUBLE_CLICK_MS = 510;

const presses = new WeakMap<Tab, Point & { until: number }>();

export function notePress(tab: Tab, point: Point): void {
  presses.set(tab, { ...point, until: Date.now() + DOUBLE_CLICK_MS });
}

/** The last press, for as long as another on the same spot would make a double click of it. */
export function recentPress(tab: Tab): (Point & { until: number }) | undefined {
  const last = presses.get(tab);
  return last && last.until > Date.now() ? last : undefined;
}

export async function outwaitDoubleClick({ tab, scope }: TabContext, point: Point): Promise<void> {
  const last = recentPress(tab);
  if (last && isSameSpot(point, last)) await sleep(last.until - Date.now(), undefined, { signal: scope.signal });
}
