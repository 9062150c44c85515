/** Giving a tab to its owner, and getting it back. */
import { ToolError } from '../../common/errors.ts';
import { clip, printable, quote } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Tabs } from '../core/tabs.ts';

const LONGEST_WAIT_MS = 7_200_000;

const PRIVATE = "Agents can't see this tab meanwhile.";

/** For the owner's own wish. */
export function takeOver(tabs: Tabs, tab: Tab): void {
  const earlier = tab.takeover;
  const takeover = earlier ?? tab.beginTakeover();
  takeover.noteUse();
  if (earlier) return;
  tabs.bringToFront(tab);
  tab.profile.backend?.ownersWindow
    ?.offer(`This tab is yours. ${PRIVATE}`, 'Hand back', takeover.ended)
    .then((isTaken) => isTaken && takeover.requests.length === 0 && takeover.handBack())
    .catch(() => {});
}

/** Resolves once the owner has said that it is done, wherever the tab has gone meanwhile. */
export async function handToOwner({ tabs, tab, scope }: TabContext, message: string): Promise<void> {
  const isOwnerBusy = tabs.active.takeover !== undefined;
  const takeover = tab.takeover ?? tab.beginTakeover();
  const request = takeover.addRequest(scope.agent.name, message);
  // The owner's next keys would go to this tab.
  if (!isOwnerBusy) tabs.bringToFront(tab);
  const asking = `${clip(printable(request.agent), 40)} asks: ${quote(clip(printable(message), 300))}`;
  const over = new AbortController();
  tab.profile.backend?.ownersWindow
    ?.offer(
      `${asking} It is about the tab ${quote(clip(printable(tab.title || tab.url), 60))}. ${PRIVATE}`,
      'Done',
      over.signal,
      'Decline',
    )
    .then((isDone) => over.signal.aborted || takeover.handBack(isDone ? 'done' : 'declined', request.id))
    .catch(() => {});
  scope.tellOwner(
    `${scope.agent.name} asks you to take over tab ${tab.id}: ${quote(clip(message, 300))}. Run "mcp-browser open".`,
  );
  try {
    await scope.standAside('waiting for your user to hand the tab back in the dashboard', () =>
      poll(() => request.answer || takeover.ended.aborted || tab.isClosed, LONGEST_WAIT_MS, scope.signal),
    );
  } finally {
    over.abort();
    takeover.withdraw(request);
    // An agent that gives up must not end what the owner has begun, or what another waits for.
    const isUnwanted = takeover.requests.length === 0 && !takeover.wasUsed;
    if (isUnwanted || (tab.isClosed && tab.lastTakeover === takeover)) takeover.end();
  }
  if (request.answer === 'done') return;
  if (request.answer) throw new ToolError('denied', 'Your user declined, and did not do it. Ask them how to go on.');
  if (tab.isClosed)
    throw new ToolError(
      'not_found',
      `Tab ${tab.id} was closed before your user answered, so it may not have been done. See list_tabs, or ask them.`,
    );
  throw new ToolError('timeout', 'Your user did not hand the tab back in time. Ask them, then call again.');
}
