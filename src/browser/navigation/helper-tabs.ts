/** Tabs that no agent sees, for work that needs a page of some site. */

import type { Backend } from '../../engine/backend.ts';
import { dialogsOf } from '../core/dialogs.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB, Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { navigate } from './loads.ts';

const PARKING_MS = 2000;

/** The handle of each backend's blank helper. One is kept only where a new window could disturb the owner. */
const parked = new WeakMap<Backend, string>();

export async function inHelperTab<Result>(
  context: TabContext,
  use: (helper: TabContext) => Promise<Result>,
): Promise<Result> {
  const tab = new Tab(HELPER_TAB, context.profile, await takeParked(context));
  if (!tab.handle) await open(context, tab);
  dialogsOf(tab).setPolicy({ action: 'dismiss', applyTo: 'all' });
  const helper = context.inTab(tab, { ...context.scope, remarks: [] });
  try {
    return await use(helper);
  } finally {
    const ending = helper.despiteCancellation();
    if (!(await park(ending))) await unlessInterrupted(ending.send((backend) => backend.close()));
  }
}

function open(context: TabContext, tab: Tab): Promise<void> {
  return context.send((backend) =>
    backend.openAnother((handle) => {
      context.tabs.conceal(context.profile, handle);
      tab.attach(handle);
    }),
  );
}

async function takeParked({ profile: { backend } }: TabContext): Promise<string | undefined> {
  const handle = backend && parked.get(backend);
  if (!handle) return undefined;
  parked.delete(backend);
  // The owner may have closed it.
  return (await backend.handles()).includes(handle) ? handle : undefined;
}

async function park(helper: TabContext): Promise<boolean> {
  const { profile, tab } = helper;
  const { backend } = profile;
  if (!backend || !profile.engine.traits.mayComeForward || parked.has(backend)) return false;
  const answer = await navigate(helper.inTab(tab), new URL('about:blank'), PARKING_MS).catch(() => undefined);
  if (!answer?.startsWith('url:') || !tab.handle || parked.has(backend)) return false;
  parked.set(backend, tab.handle);
  return true;
}
