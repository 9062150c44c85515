/** Giving a tab its counterpart in the backend. */

import type { TabBackend } from '../../engine/tab-backend.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { CallScope } from '../core/call-scope.ts';
import { asOwner } from '../core/call-scope.ts';
import { TabClosed } from '../core/interruptions.ts';
import type { Profile } from '../core/profile.ts';
import type { TabContext } from '../core/tab-context.ts';
import { tellBackend } from '../observe/override-reach.ts';

/** More than `grid_wait_ms` can be. */
const LONGEST_START_MS = 900_000;
/** A Grid may have no free node for minutes. The call says so meanwhile, and can be cancelled. */
export async function openProfile(profile: Profile, scope: CallScope): Promise<void> {
  scope.signal.throwIfAborted();
  const starting = profile.open();
  if (!profile.backend && profile.settings.webdriver_url)
    await scope.standAside('waiting for the Grid to give a browser', () =>
      settlesWithin(starting, LONGEST_START_MS, scope.signal),
    );
  await starting;
}

/** Makes sure that the browser runs and the tab has a handle. */
export async function ensureOpen(context: TabContext): Promise<void> {
  const { tab } = context;
  const { memory } = tab;
  if (!memory.opening && tab.backend && (tab.opener || tab.isOwners || memory.setUpFor === tab.handle)) return;
  memory.opening ??= open(context).finally(() => {
    memory.opening = undefined;
  });
  return memory.opening;
}

async function open(context: TabContext): Promise<void> {
  const { tab, tabs } = context;
  await context.profile.open();

  if (!tab.handle) await attachHandle(context);
  if (tab.handle) tab.memory.setUpFor = tab.handle;
  await context.send(async (backend) => {
    await backend.setUp(tab === tabs.active);
    await tab.emulation.applyAgain(backend);
    await tellBackend(tab);
  });
}

async function attachHandle(context: TabContext): Promise<void> {
  const { tab, tabs, profile, scope } = context;
  const backend = await profile.open();
  const spare = tabs.takeSpare(profile);
  if (spare) return tab.attach(spare);
  let mustRetry = false;
  const viaTab = async (openFrom: (host: TabBackend) => Promise<void>) => {
    const usable = tabs.of(profile).filter((each) => each.backend?.isStuck === false);
    const host = usable.find(({ handle }) => handle === backend.currentHandle) ?? usable[0];
    mustRetry = !host;
    if (!host) return profile.lose(backend);
    // Opening a tab reads nothing of its host, so that may be one which the owner has taken over.
    await context
      .inTab(host, host.takeover ? asOwner(scope) : scope)
      .send(openFrom)
      .catch((error) => {
        if (!(error instanceof TabClosed)) throw error;
        mustRetry = true;
      });
  };
  await backend.openTab((handle) => tab.attach(handle), viaTab);
  if (mustRetry) await attachHandle(context);
}
