/** Brings a tab's overrides to its documents, and says how far they hold. */
import { parseUrl } from '../../common/address.ts';
import { clip, plural } from '../../common/text.ts';
import { matchesRequest, NO_OVERRIDES } from '../../protocol/page/overrides.ts';
import { eachFrame, reachAllFrames, restoreFocus } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { requestsOfPage } from './page-requests.ts';

/** For the documents to come, where the backend can reach them first. */
export async function tellBackend(tab: Tab): Promise<void> {
  const { current } = tab.overrides;
  const key = current.version && `${tab.handle} ${current.version}`;
  if (key === (tab.memory.spread.toBackend ?? '')) return;
  await tab.backend?.setOverrides?.(current);
  tab.memory.spread.toBackend = key;
}

/** Costs nothing in a tab that has none. Entering a frame moves the focus, so only news leads to that. */
export async function spreadOverrides(given: TabContext): Promise<void> {
  const { tab } = given;
  const { version } = tab.overrides.current;
  await tellBackend(tab);
  if ((!version && !tab.memory.spread.toFrames?.version && !tab.memory.heldOverrides.get('')) || !tab.isResponsive)
    return;
  const { top } = given.inTab(tab);
  await unlessInterrupted(
    top.current.frames().then(async (frames) => {
      const tree = version && JSON.stringify([top.doc, frames, await top.current.frameLoads()]);
      const told = tab.memory.spread.toFrames;
      if ((version !== told?.version || tree !== told.tree) && frames.length > 0) await reachAllFrames(top);
      tab.memory.spread.toFrames = { version, tree };
    }),
  );
}

/** Whether the overrides have changed or ended since the tab's frames were told. */
export function hasStaleOverrides(tab: Tab): boolean {
  const told = tab.memory.spread.toFrames?.version;
  return Boolean(told) && told !== tab.overrides.current.version;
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

/** Once for each page that is loaded under overrides. `breach` tells of requests that a mock was to answer, and did not. */
export async function describeOverriddenLoad(
  given: TabContext,
): Promise<{ lines: string[]; breach?: string | undefined }> {
  const { tab, profile } = given;
  const { current } = tab.overrides;
  const rules = tab.overrides.mocks.length;
  const isNews = tab.memory.spread.toldOf !== undefined && tab.memory.spread.toldOf !== tab.doc;
  tab.memory.spread.toldOf = tab.doc;
  if (!isNews || !tab.isResponsive || (current === NO_OVERRIDES && rules === 0)) return { lines: [] };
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
  const breach =
    missed[0] &&
    `${plural(missed.length, 'request')} reached the real server before that, such as ${clip(missed[0].url, 200)}.`;
  const lines = [
    rules > 0 && `This tab is mocked (${plural(rules, 'rule')}).`,
    isOffline && 'This tab is offline for fetch and XHR. The page itself came from the network.',
    isLate && "Mocks and emulation began only after the page's first scripts.",
    breach,
    sheets &&
      `The emulation does not reach ${plural(sheets, 'style sheet')} of another origin, or imported under a media query.`,
  ].filter((line) => typeof line === 'string');
  return { lines, breach };
}
