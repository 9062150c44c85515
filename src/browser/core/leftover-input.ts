import { ifReadable } from './interruptions.ts';
import type { TabContext } from './tab-context.ts';

/** Lets go of a button or key that is still down. The page would take that for a part of the next action, and is not told. */
export async function releaseLeftovers(context: TabContext): Promise<void> {
  if (!context.tab.backend?.owesRelease) return;
  await ifReadable(context.top.current.withholdRelease(true));
  await context.send((backend) => backend.releaseInput());
  await ifReadable(context.top.current.withholdRelease(false));
}
