import { unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB, Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { navigate } from './loads.ts';

const PARKING_MS = 2000;

export async function inHelperTab<Result>(
  context: TabContext,
  use: (helper: TabContext) => Promise<Result>,
): Promise<Result> {
  const tab = new Tab(HELPER_TAB, context.profile, await takeParked(context));
  if (!tab.handle) await open(context, tab);
  tab.dialogs.setPolicy({ action: 'dismiss', applyTo: 'all' });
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

async function takeParked({ profile: { backend, session } }: TabContext): Promise<string | undefined> {
  const handle = session.parkedHelper;
  session.parkedHelper = undefined;
  // The owner may have closed it.
  return handle && (await backend?.handles())?.includes(handle) ? handle : undefined;
}

async function park(helper: TabContext): Promise<boolean> {
  const { profile, tab } = helper;
  const { backend, session } = profile;
  if (!backend || !profile.engine.traits.mayComeForward || session.parkedHelper) return false;
  const load = await navigate(helper.inTab(tab), new URL('about:blank'), PARKING_MS).catch(() => undefined);
  if (load?.ending !== 'page' || !tab.handle || session.parkedHelper) return false;
  session.parkedHelper = tab.handle;
  return true;
}
