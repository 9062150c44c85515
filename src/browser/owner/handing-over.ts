/** Giving a tab to its owner, and getting it back. */
import { ToolError } from '../../common/errors.ts';
import { clip, printable, quote } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import type { Browser } from '../core/browser.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-channel.ts';
import { Takeover } from '../core/takeover.ts';

const LONGEST_WAIT_MS = 7_200_000;

export function takeOver(browser: Browser, tab: Tab, request?: Takeover['request']): Takeover {
  const earlier = tab.takeover;
  const takeover = earlier ?? new Takeover();
  takeover.request ??= request;
  if (earlier) return takeover;
  tab.lastTakeover = takeover;
  takeover.isByScript = browser.engine.traits.inputNeedsFocus;
  if (!request) takeover.noteUse();
  // The owner's next keys would go to this tab.
  if (!request || !browser.tabs.active.takeover) browser.tabs.bringToFront(tab);
  const asking = request
    ? `${clip(printable(request.agent), 40)} asks: ${quote(clip(printable(request.message), 300))}`
    : 'This tab is yours.';
  browser.abilities.tabStrip
    ?.offer(`${asking} Agents can't see it until you hand it back.`, 'Hand back', takeover.ended)
    .then((isTaken) => isTaken && handBack(takeover))
    .catch(() => {});
  return takeover;
}

export function handBack(takeover: Takeover): void {
  takeover.wasHandedBack = true;
  takeover.end();
}

/** Resolves once the owner has handed the tab back, wherever it has gone meanwhile. */
export async function handToOwner({ browser, tab, scope }: TabContext, message: string): Promise<void> {
  const takeover = takeOver(browser, tab, { agent: scope.agent.name, message });
  scope.tellOwner(
    `${scope.agent.name} asks you to take over tab ${tab.id}: ${quote(clip(message, 300))}. Run "mcp-browser open".`,
  );
  try {
    await scope.waitForOwner('waiting for your user to hand the tab back in the dashboard', () =>
      poll(() => takeover.ended.aborted || tab.isClosed, LONGEST_WAIT_MS, scope.signal),
    );
  } finally {
    // An agent that gives up must not end what the owner has begun.
    if (tab.lastTakeover === takeover && (!takeover.wasUsed || tab.isClosed)) takeover.end();
  }
  if (!takeover.wasHandedBack && !tab.isClosed) {
    throw new ToolError('timeout', 'Your user did not hand the tab back in time. Ask them, then call again.');
  }
}
