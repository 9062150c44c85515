/** The owner's clicks and keys from the dashboard. Nothing here is logged. */

import type { OwnerInput } from '../../protocol/owner/live-api.ts';
import type { Choices } from '../../protocol/page/input.ts';
import type { Point } from '../../protocol/page/places.ts';
import { poll } from '../../system/waiting.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { releaseLeftovers } from '../core/leftover-input.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import type { Takeover } from '../core/takeover.ts';
import { withCommandChord } from '../input/command-chords.ts';
import { isKnownKey } from '../input/key-chords.ts';
import { focusedFrame, shortcutModifier } from '../input/keyboard.ts';
import { moveTo, runPrepared, sendPointer, sendRealKeys } from '../input/sending.ts';
import { expectPersonsStep } from '../observe/persons-steps.ts';

const ARRIVAL_MS = 400;
const MAX_FRAME_DEPTH = 10;

/** Gives the choices of a select that was pressed. */
export async function sendOwnerInput(
  context: TabContext,
  takeover: Takeover,
  events: OwnerInput[],
  heardAt: number,
): Promise<Choices | undefined> {
  const { tabs, tab } = context;
  takeover.noteUse();
  await unlessInterrupted(releaseLeftovers(context));
  const before = [...tabs.all];
  let choices: Choices | undefined;
  for (const event of events) choices = (await unlessInterrupted(send(context, takeover, event, heardAt))) ?? choices;
  if (!events.some(({ type }) => type === 'up' || type === 'key')) return choices;
  // A sign-in may go on in a popup, which is then the owner's too.
  await context.syncTabs();
  const popup = tabs.all.findLast((each) => !before.includes(each) && each.opener === tab);
  if (popup) tabs.bringToFront(popup);
  return choices;
}

async function send(
  context: TabContext,
  takeover: Takeover,
  event: OwnerInput,
  heardAt: number,
): Promise<Choices | undefined> {
  if (event.type === 'down' || (event.type === 'key' && event.key === 'Enter')) expectPersonsStep(context.tab);
  const { path = [], doc } = context.tab.memory.choosingIn ?? {};
  if (event.type === 'choose') await new Frame(context, path, doc).seen.ownerChoose(event.index);
  else if (event.type === 'paste') await (await frameForKeys(context)).current.replaceSelection(event.text);
  else if (event.type !== 'key') return point(context, takeover, event, heardAt);
  else if (isKnownKey(event.key)) {
    const frame = await frameForKeys(context);
    // The owner's Command or Control, whichever this browser takes.
    const modifiers = event.modifiers.map((each) =>
      each === 'meta' || each === 'ctrl' ? shortcutModifier(context) : each,
    );
    // A press by script can't choose a part of a date, so real keys would go to a part that the owner can't see.
    const isUnaimed = takeover.byScript.pointer && (await frame.seen.focused())?.takes === 'date';
    const sendReal = () => withCommandChord(frame, modifiers, () => sendRealKeys(frame, [event.key], modifiers));
    if (isUnaimed || !(await isRealInput('keys', frame, takeover, sendReal)))
      await frame.seen.scriptKeys([event.key], modifiers, { isOwners: true });
  }
  return undefined;
}

async function frameForKeys(context: TabContext): Promise<Frame> {
  const frame = await focusedFrame(context);
  await frame.current.expectOwnersInput();
  return frame;
}

async function point(
  context: TabContext,
  takeover: Takeover,
  event: Extract<OwnerInput, Point>,
  heardAt: number,
): Promise<Choices | undefined> {
  const { width, height } = await context.top.current.viewport();
  const onScreen = { x: Math.min(event.x * width, width - 1), y: Math.min(event.y * height, height - 1) };
  const path = [{ frame: context.top, point: onScreen }];
  let [{ frame, point }] = path as [(typeof path)[number]];
  let hit = await frame.current.ownerHit(point);
  while (hit.inside && path.length < MAX_FRAME_DEPTH) {
    [frame, point] = [frame.child(hit.inside.frame), hit.inside.point];
    path.unshift({ frame, point });
    hit = await frame.current.ownerHit(point);
  }
  if (event.type === 'wheel') {
    for (const each of path) if (await each.frame.current.ownerWheel(each.point, event.dx, event.dy)) break;
    return undefined;
  }
  if (hit.choices && event.type === 'down') {
    context.tab.memory.choosingIn = { path: frame.path, doc: frame.doc };
    return hit.choices;
  }
  const press = event.type === 'move' ? [] : [{ type: event.type, button: 0 }];
  const sendReal = () => sendPointer(context, [moveTo(onScreen), ...press], event.modifiers);
  if (event.type !== 'down' && !takeover.byScript.pointer) await sendReal();
  else if (event.type !== 'down' || !(await isRealInput('pointer', frame, takeover, sendReal))) {
    await frame.seen.ownerPointer(event.type, point, event.modifiers, heardAt);
    await runPrepared(frame, event.type !== 'move');
  }
  return undefined;
}

/** Sends real input where that is possible, and says whether it arrived. If not, the rest is made by script too. */
async function isRealInput(
  kind: 'pointer' | 'keys',
  frame: Frame,
  takeover: Takeover,
  send: () => Promise<void>,
): Promise<boolean> {
  if (takeover.byScript[kind]) return false;
  const before = await frame.current.inputCount();
  await send();
  const hasArrived = async () => (await frame.seen.inputCount()) > before;
  if (!(await poll(hasArrived, ARRIVAL_MS))) takeover.fallBackToScript(kind);
  return !takeover.byScript[kind];
}
