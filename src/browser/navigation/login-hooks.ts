/** Where loads, clicks and cookie tools give saved logins their turn. `state/logins` supplies the hooks. */

import type { Backend } from '../../engine/backend.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import type { Load } from './load-result.ts';

/** Told with the next answer about a tab, unless it has loaded a page since. */
export const LATE_RESTORE =
  'This page loaded before its saved login was restored, so it may look signed out. Navigate to it again.';

export interface LoginHooks {
  /** Call before a tool works on the page that a tab shows, which an import or the owner may have got ahead of. */
  beforeCall(context: TabContext): Promise<void>;
  /** Call before an agent sends a tab to an address, or through its history. */
  beforeLoad(context: TabContext, url?: URL): Promise<void>;
  /** Call before anything loads an address, or reads its cookies. Says whether a helper tab was opened for it. */
  prepare(context: TabContext, address: string | undefined): Promise<boolean>;
  /** Call once the address has brought a page. Gives the load that has taken its place, if any. */
  afterLoad(context: TabContext, url: URL): Promise<Load | undefined>;
  /** Call once an action has settled. Says whether the tab's page was loaded again. */
  afterAction(watch: ActionWatch): Promise<boolean>;
  /** Call with an address whose cookies a tool has changed. */
  noteChange(url: URL): void;
}

const hooks = new WeakMap<Backend, LoginHooks>();

export function setLoginHooks(backend: Backend, given: LoginHooks): void {
  hooks.set(backend, given);
}

/** Undefined while no browser is open, and under `--ephemeral`. */
export function loginHooksOf({ profile }: TabContext): LoginHooks | undefined {
  return profile.backend && hooks.get(profile.backend);
}
