/** Real pointer input, checked on arrival. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '../../common/errors.ts';
import type { PointerStep, TabBackend } from '../../engine/tab-backend.ts';
import {
  type InputDelivery,
  isSameSpot,
  type Modifier,
  type Point,
  type PointerInput,
} from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { announceTarget, type Located, waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { type Aimed, takeAim } from './aim.ts';
import { notePress, recentPress } from './last-press.ts';

const FOCUS_WAIT_MS = 1000;
const LATE_INPUT_MS = 300;

export const SINGLE_CLICK: PointerInput = { button: 0, count: 1, modifiers: [] };
export const BY_SCRIPT = 'The driver delivered no real input, so it was made by script, which some pages ignore.';

export function moveTo({ x, y }: Point): PointerStep {
  return { type: 'move', x, y };
}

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
  const { frame, target, point } = aimed;
  const { context } = frame;
  await separateFromLastPress(context, point);
  await focusWindow(context);
  await frame.seen.expectInput('click', target);
  await press(context, point, input);
  const landing = await waitForArrival(frame);
  if (landing === 'missed') return `another element keeps moving under the pointer at ${aimed.label} [e${aimed.ref}]`;
  if (landing === 'pressed') {
    context.scope.remarks.push(
      'The press landed, but the element moved or went before the release, so it got no click event.',
    );
  }
  if (aimed.hasNativeList) context.scope.remarks.push('Its list is native and stays shut. Choose an option with fill.');
  if (landing === 'nothing') await actByScript(aimed, 'click', input);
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
  let hit = await frame.seen.elementAt(point);
  while (hit?.inside) {
    frame = frame.child(hit.inside.frame);
    hit = await frame.current.elementAt(hit.inside.point);
  }
  await context.scope.policy.demandToAct(frame.site);
  if (!hit) throw new ToolError('not_found', 'There is no element at that point. Take a screenshot.');
  const name = `${hit.label} [e${hit.ref}]`;
  if (hit.isDisabled) throw new ToolError('not_actionable', `${name} is at that point, and is disabled. Wait for it.`);
  const element = { ...hit, frame, target: { ref: hit.ref }, rank: 0, visible: true };
  // Anywhere else, such as on a canvas, the point itself may matter.
  if (/^(button|link|checkbox|radio|textbox|tab|menuitem|option)\b/.test(hit.label)) await announceTarget(element, '');
  await startWatchIn(frame);
  const outcome = await clickAimed({ ...element, point }, input);
  if (typeof outcome === 'string')
    throw new ToolError('not_actionable', `${name} moved away from that point. Take a new screenshot.`);
  context.scope.remarks.push(`on ${name}`);
}

export function sendPointer(context: TabContext, steps: PointerStep[], held: Modifier[] = []): Promise<void> {
  return sendInput(context, (backend, onSent) => backend.sendPointer(steps, held, onSent));
}

/** A tab that closes itself under the input has received it. */
export async function sendInput(
  context: TabContext,
  send: (backend: TabBackend, onSent: () => void) => Promise<void>,
): Promise<void> {
  let wasSent = false;
  const onSent = () => {
    wasSent = true;
  };
  await context
    .send((backend) => send(backend, onSent))
    .catch((error) => {
      if (!wasSent || !isInterruption(error) || error.code === 'dialog_open') throw error;
    });
}

async function press(context: TabContext, point: Point, { button, count, modifiers }: PointerInput): Promise<void> {
  const once: PointerStep[] = [
    { type: 'down', button },
    { type: 'up', button },
  ];
  await context.profile.pointer.drained();
  await sendPointer(context, [moveTo(point), ...Array.from({ length: count }, () => once).flat()], modifiers);
  notePress(context.tab, point);
}

async function separateFromLastPress({ tab, scope }: TabContext, point: Point): Promise<void> {
  const last = recentPress(tab);
  if (last && isSameSpot(point, last)) await sleep(last.until - Date.now(), undefined, { signal: scope.signal });
}

export async function focusWindow(context: TabContext): Promise<void> {
  if (!context.profile.engine.traits.inputNeedsFocus || (await context.top.current.hasFocus())) return;
  await context.send((backend) => backend.focus());
  await poll(() => context.top.current.hasFocus(), FOCUS_WAIT_MS, context.scope.signal);
}

/** A page that navigates, closes or opens a dialog at once can't tell what it received, and has clearly reacted. */
export async function waitForArrival(frame: Frame): Promise<InputDelivery> {
  const ask = async () => {
    const landing = (await unlessInterrupted(frame.seen.landing())) ?? 'landed';
    return landing !== 'nothing' && landing;
  };
  return (await poll(ask, LATE_INPUT_MS, frame.context.scope.signal)) ?? 'nothing';
}

export async function actByScript(aimed: Aimed, gesture: 'click' | 'hover', input: PointerInput): Promise<void> {
  const { frame, target } = aimed;
  // The input may have gone into a frame that slid over the element. Then it must not be made a second time.
  const again = await frame.seen.aim(target, { mustBeEnabled: gesture === 'click', afterNextFrame: false });
  if ('problem' in again)
    throw new ToolError('not_actionable', `The ${gesture} did not arrive: ${again.problem}. Read the page.`);
  await unlessInterrupted(frame.seen.scriptPointer(gesture, input));
  frame.context.scope.remarks.push(BY_SCRIPT);
}
