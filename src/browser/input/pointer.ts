/** Clicks, checked on arrival. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '../../common/errors.ts';
import {
  type InputDelivery,
  isSameSpot,
  type Point,
  type PointerInput,
  type PointerStep,
} from '../../protocol/page/api.ts';
import { announceTarget, type Located, waitForElement } from '../core/locate.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import { type ActionWatch, startWatchIn, watchOf } from '../observe/action-watch.ts';
import { type Aimed, takeAim } from './aim.ts';
import { notePress, recentPress } from './last-press.ts';
import { noteDelivery, pointerArrives, whileInFront } from './real-input.ts';
import { pointByScript } from './script-pointer.ts';
import { moveTo, sendPointer, waitForArrival } from './sending.ts';

export const SINGLE_CLICK: PointerInput = { button: 0, count: 1, modifiers: [] };

/** Each tab's last click by script. */
const lastByScript = new WeakMap<Tab, { ref: number; watch: ActionWatch | undefined }>();

export async function click(context: TabContext, selector: string, input: PointerInput): Promise<void> {
  await waitForElement(context, selector, (element) => tryClick(element, input));
}

/** Clicks the element if it is ready. Otherwise gives the problem, and nothing has happened. */
export async function tryClick(element: Located, input = SINGLE_CLICK): Promise<Aimed | string> {
  let aimed = await takeAim(element);
  const { context } = element.frame;
  // Restoring the login of the link's site takes a while, and the page may have moved meanwhile.
  if (typeof aimed !== 'string' && (await loginHooksOf(context)?.prepare(context, aimed.link)))
    aimed = await takeAim(element);
  return typeof aimed === 'string' ? aimed : clickAimed(aimed, input);
}

/** Gives a problem if the press was stopped because it would have hit something else. Nothing has happened then. */
export async function clickAimed(aimed: Aimed, input: PointerInput): Promise<Aimed | string> {
  const { context } = aimed.frame;
  const landing = await deliverClick(aimed, input);
  if (landing === 'missed') return `another element keeps moving under the pointer at ${aimed.label} [e${aimed.ref}]`;
  if (landing === 'pressed') {
    context.scope.remarks.push(
      'The press landed, but the element moved or went before the release, so it got no click event.',
    );
  }
  if (aimed.hasNativeList) context.scope.remarks.push('Its list is native and stays shut. Choose an option with fill.');
  return aimed;
}

export async function clickAt(context: TabContext, point: Point, input: PointerInput): Promise<void> {
  const { width, height } = await context.top.seen.viewport();
  if (point.x < 0 || point.y < 0 || Math.round(point.x) >= width || Math.round(point.y) >= height) {
    throw new ToolError(
      'invalid_argument',
      `That point lies outside the viewport of ${width} by ${height}. Scroll first.`,
    );
  }
  let frame = context.top;
  let pointInFrame = point;
  let hit = await frame.seen.elementAt(point);
  while (hit?.inside) {
    [frame, pointInFrame] = [frame.child(hit.inside.frame), hit.inside.point];
    hit = await frame.current.elementAt(pointInFrame);
  }
  await context.scope.policy.demandToAct(frame.site);
  if (!hit) throw new ToolError('not_found', 'There is no element at that point. Take a screenshot.');
  const name = `${hit.label} [e${hit.ref}]`;
  if (hit.isDisabled) throw new ToolError('not_actionable', `${name} is at that point, and is disabled. Wait for it.`);
  const element = { ...hit, frame, target: { ref: hit.ref }, rank: 0, visible: true };
  // Anywhere else, such as on a canvas, the point itself may matter.
  if (/^(button|link|checkbox|radio|textbox|tab|menuitem|option)\b/.test(hit.label)) await announceTarget(element, '');
  await startWatchIn(frame);
  const outcome = await clickAimed({ ...element, point, pointInFrame }, input);
  if (typeof outcome === 'string')
    throw new ToolError('not_actionable', `${name} moved away from that point. Take a new screenshot.`);
  context.scope.remarks.push(`on ${name}`);
}

async function deliverClick(aimed: Aimed, input: PointerInput): Promise<InputDelivery> {
  const { context } = aimed.frame;
  const { tab, profile, scope } = context;
  const needsScript = input.count > 1 && profile.engine.traits.makesNoDoubleClick;
  const mayComeForward = scope.settings.safari_focus === 'when-needed' && neededRealInput(aimed);
  lastByScript.delete(tab);
  const real = needsScript
    ? undefined
    : (await pointerArrives(aimed))
      ? await clickForReal(aimed, input)
      : mayComeForward && (await whileInFront(context, () => clickForReal(aimed, input)));
  if (real && real !== 'nothing') return real;
  if (real) await refuseIfCovered(aimed, 'click');
  lastByScript.set(tab, { ref: aimed.ref, watch: watchOf(context) });
  return pointByScript(aimed, stepsOfClick(aimed.pointInFrame, input), input.modifiers);
}

/** Whether the agent repeats a click by script that the page ignored, or that the browser found too little. */
function neededRealInput({ frame, ref }: Aimed): boolean {
  const last = lastByScript.get(frame.context.tab);
  const watch = last?.ref === ref ? last.watch : undefined;
  return Boolean(watch?.sawNothing || watch?.gestureNeeds.some(({ need }) => need.kind !== 'tab'));
}

async function clickForReal({ frame, target, point }: Aimed, input: PointerInput): Promise<InputDelivery> {
  const { context } = frame;
  const last = recentPress(context.tab);
  if (last && isSameSpot(point, last))
    await sleep(last.until - Date.now(), undefined, { signal: context.scope.signal });
  await frame.seen.expectInput('click', target);
  await context.profile.pointer.drained();
  await sendPointer(context, stepsOfClick(point, input), input.modifiers);
  notePress(context.tab, point);
  const delivery = await waitForArrival(frame);
  noteDelivery(context, delivery !== 'nothing');
  return delivery;
}

function stepsOfClick(point: Point, { button, count }: PointerInput): PointerStep[] {
  const press = (_: unknown, index: number) =>
    (['down', 'up'] as const).map((type) => ({ type, button, count: index + 1 }));
  return [moveTo(point), ...Array.from({ length: count }, press).flat()];
}

/** Real input that did not arrive may have gone into a frame that slid over the element. Then it must not be made again. */
export async function refuseIfCovered({ frame, target }: Aimed, gesture: 'click' | 'hover'): Promise<void> {
  const again = await frame.seen.aim(target, { mustBeEnabled: gesture === 'click', afterNextFrame: false });
  if ('problem' in again)
    throw new ToolError('not_actionable', `The ${gesture} did not arrive: ${again.problem}. Read the page.`);
}
