/** Keys made by script: the events of a real key, and its default action. Pages can tell them by `isTrusted`. */

import { ToolError } from '../../../common/errors.ts';
import type { PageApi } from '../../../protocol/page/api.ts';
import type { Arrival } from '../../../protocol/page/input.ts';
import { nextMessage } from '../../clock.ts';
import { isFrame } from '../../dom/tree.ts';
import { enterAction } from '../../observe/activity.ts';
import { admitsKey, endKeyGuard, guardKeys } from '../key-guard.ts';
import { actOnKeydown, actOnKeypress } from './default-actions.ts';
import { demandEngineDefaults, endsAtKeydown, isLeftToEngine } from './engine-defaults.ts';
import { charCodeOf, MODIFIER_KEYS, shifted } from './layout.ts';
import { fireKey, keyTarget, type Stroke } from './stroke.ts';

export async function scriptKeys(
  ...[keys, modifiers, { meant, isOwners = false } = {}]: Parameters<PageApi['scriptKeys']>
): Promise<Arrival> {
  guardKeys(meant);
  const held = [...new Set(modifiers)];
  const modifierStrokes = held.map((each, index) => ({
    key: MODIFIER_KEYS[each],
    held: held.slice(0, index),
    isOwners,
  }));
  for (const stroke of modifierStrokes) await fireKey('keydown', stroke);
  try {
    for (const [index, key] of keys.entries()) {
      if (index > 0) await letPageReact();
      if (!admitsKey()) break;
      if (key !== 'Tab' && isFrame(keyTarget())) throw outOfReach(keys.length - index);
      await press({ key: held.includes('shift') ? shifted(key) : key, held, isOwners });
    }
  } finally {
    for (const stroke of modifierStrokes.reverse()) await fireKey('keyup', stroke);
  }
  return endKeyGuard() ?? { delivery: 'landed' };
}

/** WebKit also lets no script focus a field in another site's frame, until that frame has had real input. */
function outOfReach(keysLeft: number): ToolError {
  const problem = `The focus is in a frame that keys made by script did not reach. Keys not typed: ${keysLeft}.`;
  return new ToolError('not_actionable', `${problem} Click the field, and type them again.`);
}

/** A handler may move the focus, so each stage looks anew where the key goes. */
async function press(stroke: Stroke): Promise<void> {
  const target = keyTarget();
  const isEngines = isLeftToEngine(stroke, target);
  if (isEngines) demandEngineDefaults();
  const isUsedByEngine = isEngines && endsAtKeydown(stroke, target);
  try {
    if (!(await fireKey('keydown', stroke, isEngines))) return;
    const isUsedUp = isEngines ? isUsedByEngine : actOnKeydown(stroke, keyTarget());
    if (isUsedUp || !charCodeOf(stroke.key)) return;
    const isStillEngines = isLeftToEngine(stroke, keyTarget());
    if ((await fireKey('keypress', stroke, isStillEngines)) && !isStillEngines) actOnKeypress(stroke, keyTarget());
  } finally {
    // What the edit has set off, such as a framework's rendering, comes before the key is let go.
    await letPageReact();
    await fireKey('keyup', stroke, isLeftToEngine(stroke, keyTarget()));
  }
}

async function letPageReact(): Promise<void> {
  await nextMessage();
  enterAction();
}
