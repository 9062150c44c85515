/** Brings a tab's overrides to its documents, and says how far they hold. */
import { parseUrl } from '../../common/address.ts';
import { stateFor } from '../../common/state-for.ts';
import { clip, plural } from '../../common/text.ts';
import { matchesRequest, NO_OVERRIDES } from '../../protocol/page/overrides.ts';
import { isResponsive } from '../core/dialogs.ts';
import { eachFrame, reachAllFrames, restoreFocus } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { overridesOf } from '../core/overrides.ts';
import { holdsOldOverrides } from '../core/page-exchange.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { requestsOfPage } from './page-requests.ts';

/** A replay fails at these words. */
export const REACHED_SERVER = 'reached the real server';

interface Spread {
  toBackend?: string;
  /** `tree` changes with the documents that were reached. */
  toFrames?: { version: string; tree: string };
  toldOf?: string | undefined;
}

const spread = stateFor<Tab, Spread>(() => ({}));

/** For the documents to come, where the backend can reach them first. */
export async function tellBackend(tab: Tab): Promise<void> {
  const { current } = overridesOf(tab);
  const key = current.version && `${tab.handle} ${current.version}`;
  if (key === (spread(tab).toBackend ?? '')) return;
  await tab.backend?.setOverrides?.(current);
  spread(tab).toBackend = key;
}

/** Costs nothing in a tab that has none. Entering a frame moves the focus, so only news leads to that. */
export async function spreadOverrides(given: TabContext): Promise<void> {
  const { tab } = given;
  const { version } = overridesOf(tab).current;
  await tellBackend(tab);
  if ((!version && !spread(tab).toFrames?.version && !holdsOldOverrides(tab)) || !isResponsive(tab)) return;
  const { top } = given.inTab(tab);
  await unlessInterrupted(
    top.current.frames().then(async (frames) => {
      const tree = version && JSON.stringify([top.doc, frames, await top.current.frameLoads()]);
      const told = spread(tab).toFrames;
      if ((version !== told?.version || tree !== told.tree) && frames.length > 0) await reachAllFrames(top);
      spread(tab).toFrames = { version, tree };
    }),
  );
}

/** Whether the overrides have changed or ended since the tab's frames were told. */
export function hasStaleOverrides(tab: Tab): boolean {
  const told = spread(tab).toFrames?.version;
  return Boolean(told) && told !== overridesOf(tab).current.version;
}

export async function countSheetsOutOfReach({ top }: TabContext): Promise<number> {
  let count = 0;
  await eachFrame(top, async (frame) => {
    count += await frame.current.sheetsOutOfReach();
    return frame.current.frames();
  });
  await restoreFocus(top);
  return count;
}

/** Once for each page that is loaded under overrides. */
export async function describeOverriddenLoad(given: TabContext): Promise<string[]> {
  const { tab, profile } = given;
  const { current } = overridesOf(tab);
  const rules = overridesOf(tab).mocks.length;
  const isNews = spread(tab).toldOf !== undefined && spread(tab).toldOf !== tab.doc;
  spread(tab).toldOf = tab.doc;
  if (!isNews || !isResponsive(tab) || (current === NO_OVERRIDES && rules === 0)) return [];
  const context = given.inTab(tab);
  const { mocks, isOffline } = current;
  const isLate = !profile.backend?.runsScriptEarly;
  const requests = isLate ? ((await unlessInterrupted(requestsOfPage(context))) ?? []) : [];
  const missed = requests.filter(({ kind, method, url, mocked }) => {
    const address = /^(fetch|xhr)$/.test(kind) && !mocked && parseUrl(url);
    return address && (isOffline || mocks.some((rule) => matchesRequest(rule, method || (rule.method ?? ''), address)));
  });
  const rewritesStyles = current.colorScheme ?? current.reducedMotion ?? current.device;
  const sheets = rewritesStyles === undefined ? 0 : await unlessInterrupted(countSheetsOutOfReach(context));
  return [
    rules > 0 && `This tab is mocked (${plural(rules, 'rule')}).`,
    isOffline && 'This tab is offline for fetch and XHR. The page itself came from the network.',
    isLate && "Mocks and emulation began only after the page's first scripts.",
    missed[0] &&
      `${plural(missed.length, 'request')} ${REACHED_SERVER} before that, such as ${clip(missed[0].url, 200)}.`,
    sheets &&
      `The emulation does not reach ${plural(sheets, 'style sheet')} of another origin, or imported under a media query.`,
  ].filter((line) => typeof line === 'string');
}
