import { inertNear, parseUrl } from '../../common/address.ts';
import { hasCode } from '../../common/errors.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { HELPER_TAB, Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { navigate } from './loads.ts';

const PARKING_MS = 2000;
const PLACE_LOAD_MS = 5000;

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

/** Sends a helper window to a place, or beside it where the site has a file there. False if no page of that host came. */
export async function loadPlace(helper: TabContext, place: string, timeoutMs = PLACE_LOAD_MS): Promise<boolean> {
  const first = new URL(place);
  const { helperPages } = helper.profile.session;
  if (!helper.scope.policy.admits(place)) return false;
  for (const url of [first, inertNear(first)]) {
    if (helperPages.get(url.href) === false || (await wouldStall(helper, url))) continue;
    const context = helper.inTab(helper.tab);
    const load = await navigate(context, url, timeoutMs).catch((error) => {
      if (!hasCode(error, 'navigation_failed', 'timeout', 'denied', 'stale_ref')) throw error;
    });
    if (!load) return false;
    if (load.ending === 'page') return parseUrl(context.top.url)?.hostname === url.hostname;
    helperPages.set(url.href, false);
  }
  return false;
}

async function wouldStall({ profile, scope }: TabContext, url: URL): Promise<boolean> {
  const { helperPages } = profile.session;
  if (!profile.traits.stallsOnDownloads) return false;
  if (!helperPages.has(url.href))
    helperPages.set(url.href, !(await (await import('../core/http-client.ts')).probe(scope.settings, url, undefined)));
  return !helperPages.get(url.href);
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
  if (!backend || !profile.traits.mayComeForward || session.parkedHelper) return false;
  const load = await navigate(helper.inTab(tab), new URL('about:blank'), PARKING_MS).catch(() => undefined);
  if (load?.ending !== 'page' || !tab.handle || session.parkedHelper) return false;
  session.parkedHelper = tab.handle;
  return true;
}
