import { withoutFragment } from '../../common/address.ts';
import type { LoggedRequest } from '../core/network-log.ts';
import type { TabContext } from '../core/tab-context.ts';

/** The engine notes a document's request a moment before the page's own clock starts. */
const CLOCK_GAP_MS = 1000;

/** The requests that the policy lets an agent see. */
export function admittedRequests({ tab, scope }: TabContext): LoggedRequest[] {
  const { policy } = scope;
  return tab.logs.network.entries.filter(
    ({ site, url }) => policy.admits(site) && policy.admits(url.replace(/^ws/, 'http')),
  );
}

/** Those made since the load of the page that the tab shows. */
export async function requestsOfPage(context: TabContext): Promise<LoggedRequest[]> {
  const { startedAt, url } = await context.top.current.pageStart();
  const requests = admittedRequests(context);
  const own = requests.findLast(
    (each) =>
      each.kind === 'document' &&
      withoutFragment(each.url) === withoutFragment(url) &&
      Math.abs(each.startedAt - startedAt) < CLOCK_GAP_MS,
  );
  return requests.filter((each) => each === own || each.startedAt >= startedAt);
}
