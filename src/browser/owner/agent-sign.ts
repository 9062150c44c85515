/** Shows the owner which agent is at work in a tab, in the browser's window and in the live view. */

import type { AgentAtWork } from '../../protocol/window/messages.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';

const LINGERS_MS = 2000;

export async function withAgentSign(
  { tab, scope }: TabContext,
  isActing: boolean,
  run: () => Promise<void>,
): Promise<void> {
  const { agent } = scope;
  if (agent.isOwner) return run();
  const { handle } = tab;
  const window = tab.profile.backend?.ownersWindow;
  // If the tab or the browser has gone, the call itself says so.
  const show = (atWork: AgentAtWork | null) => void (handle && window?.showAgent(handle, atWork).catch(() => {}));
  const call = { agent: agent.name, until: Number.POSITIVE_INFINITY };
  tab.memory.agentAtWork = call;
  // This also gives the page the focus. The window takes it in before the next command, which has further to go.
  show({ agent: agent.name, isActing });
  return run().finally(() => {
    call.until = Date.now();
    show(null);
  });
}

export function agentAtWorkIn(tab: Tab): string | undefined {
  const call = tab.memory.agentAtWork;
  return call && Date.now() - call.until < LINGERS_MS ? call.agent : undefined;
}
