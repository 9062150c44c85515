/** Makes up for what the browser refused a page because its input was made by script, or says what it was. */

import { isWebUrl, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { webOriginOf } from '../../common/site.ts';
import { registrableDomain } from '../../store/logins/registrable-domain.ts';
import { initiatorsIn } from '../core/frame-tree.ts';
import type { Frame } from '../core/tab-context.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { navigate, navigateFromPage } from './loads.ts';
import { ensureOpen } from './opening-tabs.ts';

const MAX_NEEDS = 5;
const REFUSED = {
  popup: 'open a window',
  clipboard: 'use the clipboard',
  'full screen': 'fill the screen',
} as const;

/** Gives lines of evidence. A tab that it opens is then the action's new tab, like any popup. */
export async function meetGestureNeeds(watch: ActionWatch): Promise<string[]> {
  const lines = new Set<string>();
  const needs = watch.looks.flatMap(({ frame, seen }) =>
    [seen.gestureNeeds ?? []].flat().map((need) => ({ frame, need })),
  );
  for (const { frame, need } of needs.slice(0, MAX_NEEDS)) {
    if (need.kind === 'tab') {
      await openLink(frame, String(need.url)).catch((error) => {
        if (!(error instanceof ToolError)) throw error;
        lines.add(`the link's new tab: ${error.code}: ${error.message}`);
      });
    } else if (Object.hasOwn(REFUSED, need.kind) && (need.kind !== 'popup' || watch.newTabs.length === 0))
      lines.add(`not done: the page tried to ${REFUSED[need.kind]}, which needs real input`);
  }
  return [...lines];
}

async function openLink(frame: Frame, address: string): Promise<void> {
  const { context } = frame;
  const { tabs, scope } = context;
  const url = parseUrl(address);
  if (!url || !isWebUrl(url)) return;
  await scope.policy.demandToLoad(url);
  const isSameSite = (await initiatorsIn(frame)).every(
    (site) => registrableDomain(webOriginOf(site)?.hostname ?? '') === registrableDomain(url.hostname),
  );
  const tab = tabs.addOpenedBy(context.tab, scope.agent);
  const opened = context.inTab(tab, { ...scope, remarks: [] });
  await ensureOpen(opened).catch((error) => {
    tabs.remove(tab);
    throw error;
  });
  // A load that the browser is asked for counts as typed, and would carry another site's SameSite=Strict cookies.
  await (isSameSite ? navigate(opened, url) : navigateFromPage(opened, url));
}
