/** Clicks, checked on arrival. */
import { ToolError } from '../../common/errors.ts';
import type { InputDelivery, Point, PointerInput, PointerStep } from '../../protocol/page/api.ts';
import { type Located, waitForElement } from '../core/locate.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { loginHooksOf } from '../navigation/login-hooks.ts';
import { type ActionWatch, prefetchFirstLook, watchOf } from '../observe/action-watch.ts';
import { type Aimed, type Aiming, aimAtPoint, prefetchAimAtMatch, takeAim } from './aim.ts';
import { notePress, outwaitDoubleClick } from './last-press.ts';
import { holdFor, whilePressed } from './press.ts';
import { canBeReal, noteDelivery, pointerArrives, refuseIfCovered, whileInFront } from './real-input.ts';
import { pointByScript } from './script-pointer.ts';
import { moveTo, sendPointer, waitForArrival } from './sending.ts';
import { DONE, qualified, type Verdict } from './verdict.ts';

export const SINGLE_CLICK: PointerInput = { button: 0, count: 1, modifiers: [] };

type Clicked = Aimed & { delivery: InputDelivery };

/** Each tab's last click by script. */
const lastByScript = new WeakMap<Tab, { ref: number; watch: ActionWatch | undefined }>();

export function prefetchClick(context: TabContext): void {
  context.top.prefetch.startDrawing();
  prefetchAimAtMatch(context);
}

/** `offset` is from the element's top-left. */
export async function click(
  context: TabContext,
  selector: string,
  input: PointerInput,
  offset?: Point,
): Promise<Verdict> {
  const aiming = offset && { offsets: [offset] };
  return verdictOn(await waitForElement(context, selector, (element) => tryClick(element, input, aiming)));
}

export async function clickAt(context: TabContext, point: Point, input: PointerInput): Promise<Verdict> {
  const aimed = await aimAtPoint(context, point, true);
  const outcome = await clickAimed(aimed, input);
  if (typeof outcome !== 'string') return verdictOn(outcome);
  throw new ToolError(
    'not_actionable',
    `${aimed.label} [e${aimed.ref}] moved away from that point. Take a new screenshot.`,
  );
}

function verdictOn({ delivery, inner }: Clicked): Verdict {
  if (delivery === 'pressed')
    return qualified('The press landed, but the element moved or went before the release, so it got no click event.');
  if (!inner) return DONE;
  return qualified(
    inner.isAvoided
      ? `The click kept clear of ${inner.name} in its middle. Click that if you meant it.`
      : `The click went to ${inner.name} inside it.`,
  );
}

/** Clicks the element if it is ready. Otherwise gives the problem, and nothing has happened. */
export async function tryClick(element: Located, input = SINGLE_CLICK, aiming?: Aiming): Promise<Clicked | string> {
  let aimed = await takeAim(element, aiming);
  const { context } = element.frame;
  // Restoring the login of the link's site takes a while, and the page may have moved meanwhile.
  if (typeof aimed !== 'string' && (await loginHooksOf(context)?.prepare(context, aimed.link)))
    aimed = await takeAim(element, aiming);
  return typeof aimed === 'string' ? aimed : clickAimed(aimed, input);
}

/** Gives a problem if the press was stopped because it would have hit something else. Nothing has happened then. */
export async function clickAimed(aimed: Aimed, input: PointerInput): Promise<Clicked | string> {
  const { holdMs } = input;
  const delivery = await (holdMs
    ? whilePressed(aimed, input, () => holdFor(aimed.frame, holdMs))
    : deliverClick(aimed, input));
  if (delivery === 'missed') return `another element keeps moving under the pointer at ${aimed.label} [e${aimed.ref}]`;
  if (aimed.hasNativeList)
    aimed.frame.context.scope.remarks.push('Its list is native and stays shut. Choose an option with fill.');
  return { ...aimed, delivery };
}

async function deliverClick(aimed: Aimed, input: PointerInput): Promise<InputDelivery> {
  const { context } = aimed.frame;
  const { tab, profile, scope } = context;
  const needsScript =
    !canBeReal(aimed, input.button, input.modifiers) || (input.count > 1 && profile.engine.traits.makesNoDoubleClick);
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
  await outwaitDoubleClick(context, point);
  await frame.seen.expectInput('click', target);
  await context.profile.pointer.drained();
  await sendPointer(context, stepsOfClick(point, input), input.modifiers);
  notePress(context.tab, point);
  prefetchFirstLook(frame);
  const delivery = await waitForArrival(frame);
  noteDelivery(context, delivery !== 'nothing');
  return delivery;
}

function stepsOfClick(point: Point, { button, count }: PointerInput): PointerStep[] {
  const press = (_: unknown, index: number) =>
    (['down', 'up'] as const).map((type) => ({ type, button, count: index + 1 }));
  return [moveTo(point), ...Array.from({ length: count }, press).flat()];
}
