/** Whether the pointer can be real. Safari takes a real one only while it is the active app, which it seldom is. */

import { ToolError } from '../../common/errors.ts';
import type { Backend } from '../../engine/backend.ts';
import type { Modifier } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Aimed } from './aim.ts';
import { approach, sendPointer } from './sending.ts';

const FOCUS_WAIT_MS = 1500;

/** The backends whose last real pointer input did not arrive. */
const losingInput = new WeakSet<Backend>();

/**
 * WebKit's driver lets go of the left button whichever was pressed, and the other then stays down for good. Its clicks also
 * choose no option of a list box, and open no link in a new tab.
 */
export function canBeReal({ isOption, link }: Aimed, button: number, modifiers: Modifier[]): boolean {
  return button === 0 && !isOption && !(link && modifiers.some((each) => each === 'ctrl' || each === 'meta'));
}

export function noteDelivery({ profile: { backend } }: TabContext, hasArrived: boolean): void {
  if (backend) losingInput[hasArrived ? 'delete' : 'add'](backend);
}

/** Goes by the call's last look at the top document, and so costs no command while the window is in front or behind. */
export async function pointerArrives({ frame, point }: Pick<Aimed, 'frame' | 'point'>): Promise<boolean> {
  const { context } = frame;
  const { engine, backend } = context.profile;
  if (engine.traits.inputNeedsFocus && context.top.windowState !== 'front') return false;
  if (!backend || !losingInput.has(backend)) return true;
  // The page claims the focus, as it did when input was lost. A move shows harmlessly whether that has passed.
  await frame.seen.expectInput('hover');
  await sendPointer(context, approach(point));
  const hasArrived = (await frame.seen.landing()) !== 'nothing';
  noteDelivery(context, hasArrived);
  return hasArrived;
}

/** Real input that did not arrive may have gone into a frame that slid over the element. Then it must not be made again. */
export async function refuseIfCovered({ frame, target }: Aimed, gesture: 'click' | 'hover'): Promise<void> {
  const again = await frame.seen.aim(target, { mustBeEnabled: gesture === 'click', afterNextFrame: false });
  if ('problem' in again)
    throw new ToolError('not_actionable', `The ${gesture} did not arrive: ${again.problem}. Read the page.`);
}

/** Brings the browser forward for `use` and gives the focus back. Undefined, with nothing done, if it does not come. */
export async function whileInFront<Result>(
  context: TabContext,
  use: () => Promise<Result>,
): Promise<Result | undefined> {
  const { top, profile, scope } = context;
  const giveBack = await profile.backend?.bringForward?.();
  if (!giveBack) return undefined;
  try {
    const isInFront = () => top.current.ping().then(() => top.windowState === 'front');
    return (await poll(isInFront, FOCUS_WAIT_MS, scope.signal)) ? await use() : undefined;
  } finally {
    await giveBack();
  }
}

/** Says once in each call that its input was made by script, and what can be done where that is not enough. */
export function remarkOnScriptInput({ profile, scope }: TabContext): void {
  const remedy =
    scope.settings.safari_focus === 'never'
      ? 'real input needs Safari in front, or the setting safari_focus'
      : 'repeat a click that did nothing, and safari_focus makes it real';
  const remark = profile.engine.traits.inputNeedsFocus
    ? `The input was made by script, which a few pages ignore; ${remedy}.`
    : 'The driver delivered no real input, so it was made by script, which some pages ignore.';
  if (!scope.remarks.includes(remark)) scope.remarks.push(remark);
}
