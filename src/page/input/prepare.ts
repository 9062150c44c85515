/** All that an action asks before its input, in one question. */

import { INPUT_EXPECTED_MS } from '../../common/times.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { stepsOfClick } from '../../protocol/page/input.ts';
import type { Target } from '../../protocol/page/places.ts';
import type { Needs, Prepared, Readiness, WatchStart } from '../../protocol/page/watch.ts';
import { nextFrame, requestRealFrame } from '../clock.ts';
import { visibleFrames } from '../dom/frames.ts';
import { match, resolveTarget } from '../dom/query.ts';
import { labelWithRef } from '../dom/refs.ts';
import { beginRowEdit } from '../dom/rows.ts';
import { expectAgentsInput } from '../observe/driver-presence.ts';
import { isLeaving, status, untilLeaving } from '../observe/lifecycle.ts';
import { isAtRest } from '../observe/rendering.ts';
import { beginWatch } from '../observe/watch.ts';
import { aim } from './aim.ts';
import { expectPointer } from './arrival.ts';
import { field, refuseValue } from './fields.ts';
import { preparePointer } from './script-pointer/in-gesture.ts';

export async function prepare(
  ...[selector, needs, { seen, begins }]: Parameters<PageApi['prepare']>
): Promise<Prepared> {
  const matches = match(selector, seen);
  const [only] = matches.best;
  const isCertain = only && matches.count === 1 && !only.changed && visibleFrames().length === 0;
  if (!isCertain || isLeaving()) return { matches, status: status() };
  let start: WatchStart | undefined;
  const readiness = await ready(only, needs, async () => {
    if (begins) start = await beginWatch(true);
  });
  return { matches, readiness, ...(start ?? { status: status() }) };
}

/** `onceInReach` runs after any scrolling, since what the page does about that is no effect of the action. */
export async function ready(given: Target, needs: Needs, onceInReach?: () => Promise<void>): Promise<Readiness> {
  const found = needs.value === undefined ? undefined : field(given, needs.value);
  const target = found?.target ?? given;
  // WebKit confirms a move of the pointer only with a frame, and idles until it is asked for one.
  if (needs.click) requestRealFrame(() => {});
  const element = resolveTarget(target);
  if (found) refuseValue(element, found.kind, needs.value ?? '');
  const name = labelWithRef(element);
  const first = aim(target, needs);
  if ('problem' in first) return first;
  if (first.hasScrolled) await untilLeaving(nextFrame());
  await onceInReach?.();
  // A value is set by script, wherever its field is by then.
  const mustBeStill = (!found || found.toggle || found.kind === 'dropdown') && !(window === top && isAtRest());
  if (mustBeStill) await untilLeaving(nextFrame());
  if (!element.isConnected) return { problem: `${name} keeps being replaced` };
  const last = mustBeStill ? aim(target, needs) : first;
  if ('problem' in last) return last;
  const shift = Math.hypot(first.center.x - last.center.x, first.center.y - last.center.y);
  if (shift > 0.01 && !last.endlesslyAnimated) return { problem: `${name} is still moving` };
  expectAgentsInput(INPUT_EXPECTED_MS);
  beginRowEdit(element);
  const { click } = needs;
  if (!click) return { ...last, field: found };
  const isByScript = click.byScriptBehind && window === top && (document.hidden || !document.hasFocus());
  if (isByScript) preparePointer(stepsOfClick(last.point, click), { modifiers: click.modifiers, target });
  else expectPointer('click', target);
  return { ...last, expects: isByScript ? 'script' : 'real' };
}
