/** A tab whose page went with its browser. It keeps the address, for the agent or the owner to load again. */
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { maskVisitedUrl } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { TabContext } from '../core/tab-context.ts';
import { navigate } from './loads.ts';
import { ensureOpen } from './opening-tabs.ts';

const UNLOAD_MS = 2000;

export function pageGone({ tab, scope }: TabContext): ToolError {
  const address = scope.policy.admits(tab.site) ? ` It was ${clip(maskVisitedUrl(tab.url), 300)}` : '';
  return new ToolError(
    'not_found',
    `The page in tab ${tab.id} is gone. Call reload to request its address again, or navigate elsewhere.${address}`,
  );
}

export async function loadIfGone(context: TabContext): Promise<void> {
  const { tab, scope } = context;
  await ensureOpen(context);
  const url = tab.isPageGone ? parseUrl(tab.url) : undefined;
  if (url && isWebUrl(url) && scope.policy.admits(url.href)) await navigate(context.inTab(tab), url);
  else tab.forgetGonePage();
}

/** Ends the page and its history, as a restart of the browser would. */
export async function dropPage(context: TabContext): Promise<void> {
  const { tab, tabs, profile } = context;
  const { handle, backend } = tab;
  const { url, title } = tab.view ?? tab;
  if (!handle) return;
  // Closing does not wait for what the page does as it goes.
  await navigate(context, new URL('about:blank'), UNLOAD_MS).catch(() => {});
  tabs.conceal(profile, handle);
  tab.detach({ url, title });
  tab.dialogs.noteShown(undefined);
  // A browser ends with its last tab.
  await ensureOpen(context);
  await backend?.close();
}
