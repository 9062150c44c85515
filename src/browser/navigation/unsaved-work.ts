/** A page that warns of unsaved work is left only by the same call made twice. */

import { ToolError } from '../../common/errors.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import { settlesWithin } from '../../system/waiting.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';

const ASKING_MS = 3000;

/** `call` tells this call from any other. A page that is stuck, blocked or behind a dialog must not keep its tab. */
export async function refuseToLoseWork(
  context: TabContext,
  call: string,
  way: 'back' | 'forward' | 'load' = 'load',
): Promise<void> {
  const { tab, scope } = context;
  const { agent } = scope;
  const { warned, touchedDocs } = tab.memory;
  tab.memory.warned = undefined;
  const isConfirmed = warned?.agent === agent && warned.call === call && warned.doc === tab.doc;
  // A recording holds only the call that left.
  if (isConfirmed || agent.isReplay || !tab.isResponsive) return;
  const touched = [...touchedDocs].filter(([doc, path]) =>
    path.length > 0 ? path[0]?.startsWith(`${tab.doc}.`) : doc === tab.doc,
  );
  // Input in a frame counts for the page around it too.
  const places = new Map(touched.length > 0 ? [...touched, [tab.doc, []] as [string | undefined, FrameKey[]]] : []);
  for (const [doc, path] of places) {
    const asking = new Frame(context, path, doc).seen.warnsOfLeaving(way).catch(() => false);
    if (!(await settlesWithin(asking, ASKING_MS, scope.signal))) return;
    if (!(await asking)) continue;
    tab.memory.warned = { agent, call, doc: tab.doc };
    throw new ToolError(
      'not_actionable',
      'The page warns of unsaved work, so it was left as it is. Save that first, or do the same again to throw it away.',
    );
  }
}
