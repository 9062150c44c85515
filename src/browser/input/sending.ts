/** Input on its way to the page, and the check that it arrived. */

import { plural } from '../../common/text.ts';
import type { Sending, TabBackend } from '../../engine/tab-backend.ts';
import type { Arrival, Modifier, PointerStep } from '../../protocol/page/input.ts';
import type { Point } from '../../protocol/page/places.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import type { Aimed } from './aim.ts';

export function moveTo({ x, y }: Point): PointerStep {
  return { type: 'move', x, y };
}

/** The driver sends nothing for a move to where the pointer is already. */
export function approach(point: Point): PointerStep[] {
  return [moveTo({ x: Math.max(point.x - 1, 0), y: point.y }), moveTo(point)];
}

export function sendPointer(
  context: TabContext,
  steps: PointerStep[],
  held: Modifier[] = [],
  mayRelease?: Sending['mayRelease'],
): Promise<void> {
  return sendInput(context, (backend, onSent) => backend.sendPointer(steps, held, { onSent, mayRelease }));
}

export function sendRealKeys({ context, path }: Frame, keys: string[], held: Modifier[]): Promise<void> {
  return sendInput(context, (backend, onSent) => backend.sendKeys(path, keys, held, { onSent }));
}

/** A tab that closes itself under the input has received it. */
async function sendInput(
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

/** A page that navigates, closes or opens a dialog at once can't tell what it received, and has clearly reacted. */
export async function arrivalIn(frame: Frame): Promise<Arrival> {
  return (await unlessInterrupted(frame.seen.arrival())) ?? { delivery: 'landed' };
}

/** Call after `preparePointer`. A press runs during a real key, which lets the page do what needs real input. */
export async function runPrepared(
  frame: Frame,
  usesButton: boolean,
  arrival = () => arrivalIn(frame),
): Promise<Arrival> {
  if (usesButton) await sendRealKeys(frame, ['Shift'], []);
  return arrival();
}

/** Pointer input that the page script makes. It is withheld, as real input is, if it would hit another element. */
export async function pointByScript(
  aimed: Aimed,
  steps: PointerStep[],
  modifiers: Modifier[] = [],
  arrival?: () => Promise<Arrival>,
): Promise<Arrival> {
  const { frame, ref } = aimed;
  const { remarks } = frame.context.scope;
  if (aimed.expects !== 'script') await frame.seen.preparePointer(steps, { modifiers, target: { ref } });
  if (steps.every((step) => step.type === 'move' || canBeReal(aimed, step.button, modifiers)))
    remarkOnScriptInput(frame.context);
  else remarks.push('The input was made by script, as such a click always is.');
  const usesButton = steps.some(({ type }) => type !== 'move');
  const arrived = await runPrepared(frame, usesButton, arrival);
  const sheets = Number(arrived.unreadableSheets);
  if (sheets > 0 && !usesButton)
    remarks.push(`The :hover rules of ${plural(sheets, 'style sheet')} from another origin were not applied.`);
  return arrived;
}

/**
 * WebKit's driver lets go of the left button whichever was pressed, and the other then stays down for good. Its clicks also
 * choose no option of a list box, and open no link in a new tab.
 */
export function canBeReal({ isOption, link }: Aimed, button: number, modifiers: Modifier[]): boolean {
  return button === 0 && !isOption && !(link && modifiers.some((each) => each === 'ctrl' || each === 'meta'));
}

/** Says once in each call that its input was made by script, and what can be done where that is not enough. */
export function remarkOnScriptInput({ profile, scope }: TabContext): void {
  const remedy =
    scope.settings.safari_focus === 'never'
      ? 'real input needs Safari in front, or the setting safari_focus'
      : 'repeat a click that did nothing, and safari_focus makes it real';
  const remark = profile.traits.inputNeedsFocus
    ? `The input was made by script, which a few pages ignore; ${remedy}.`
    : 'The driver delivered no real input, so it was made by script, which some pages ignore.';
  if (!scope.remarks.includes(remark)) scope.remarks.push(remark);
}
