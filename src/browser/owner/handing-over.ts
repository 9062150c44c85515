/** Giving a tab to its owner, and getting it back. */
import { ToolError } from '../../common/errors.ts';
import { clip, printable, quote } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Tabs } from '../core/tabs.ts';
import { beginTakeover, lastTakeoverOf, type Takeover, takeoverOf } from '../core/takeover.ts';

const LONGEST_WAIT_MS = 7_200_000;

export function takeOver(tabs: Tabs, tab: Tab, request?: Takeover['request']): Takeover {
  const earlier = takeoverOf(tab);
  const takeover = earlier ?? beginTakeover(tab);
  takeover.noteRequest(request);
  if (earlier) return takeover;
  if (!request) takeover.noteUse();
  // The owner's next keys would go to this tab.
  if (!request || !takeoverOf(tabs.active)) tabs.bringToFront(tab);
  const asking = request
    ? `${clip(printable(request.agent), 40)} asks: ${quote(clip(printable(request.message), 300))}`
    : 'This tab is yours.';
  tab.profile.backend?.ownersWindow
    ?.offer(`${asking} Agents can't see it until you hand it back.`, 'Hand back', takeover.ended)
    .then((isTaken) => isTaken && takeover.handBack())
    .catch(() => {});
  return takeover;
}

/** Resolves once the owner has handed the tab back, wherever it has gone meanwhile. */
export async function handToOwner({ tabs, tab, scope }: TabContext, message: string): Promise<void> {
  const takeover = takeOver(tabs, tab, { agent: scope.agent.name, message });
  scope.tellOwner(
    `${scope.agent.name} asks you to take over tab ${tab.id}: ${quote(clip(message, 300))}. Run "mcp-browser open".`,
  );
  try {
    await scope.standAside('waiting for your user to hand the tab back in the dashboard', () =>
      poll(() => takeover.ended.aborted || tab.isClosed, LONGEST_WAIT_MS, scope.signal),
    );
  } finally {
    // An agent that gives up must not end what the owner has begun.
    if (lastTakeoverOf(tab) === takeover && (!takeover.wasUsed || tab.isClosed)) takeover.end();
  }
  if (!takeover.wasHandedBack && !tab.isClosed) {
    throw new ToolError('timeout', 'Your user did not hand the tab back in time. Ask them, then call again.');
  }
}
