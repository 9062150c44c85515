/** Keeps the tabs in line with a backend: with what it lists, what it reports, and its end. */

import { BackendError } from '../../common/backend-error.ts';
import { messageOf } from '../../common/errors.ts';
import type { Backend, TabEvent } from '../../engine/backend.ts';
import type { BrowserEvents } from './events.ts';
import type { Profile } from './profile.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

const MAX_UNUSED_POPUPS = 30;

export function followProfile(profile: Profile, tabs: Tabs, events: BrowserEvents): void {
  profile.on('opened', (backend, [handle]) => {
    tabs.noteFirstHandle(profile, handle);
    backend.listen({
      // Whatever goes wrong here, the next call meets it again and reports it.
      onTabsChanged: () => void syncTabs(profile, backend, tabs).catch(() => {}),
      onTabEvent(handle, event) {
        const isUsed = event.type === 'owner-input' || event.type === 'address-entered';
        const tab = tabs.withHandle(handle) ?? (isUsed ? tabs.adoptSpare(profile, handle) : undefined);
        if (!tab) return;
        noteTabEvent(tabs, tab, event);
        try {
          events.emit('tab-event', tab, event);
        } catch (error) {
          backend.ownersWindow?.tell(messageOf(error)).catch(() => {});
        }
      },
    });
  });
  // The tabs keep their ids and addresses.
  profile.on('lost', (notice) => {
    const loss = profile.keepsLogins ? 'Logins are kept, but its page, history' : 'Its cookies, page, history';
    for (const tab of tabs.of(profile)) {
      if (tab.handle && tab.url !== 'about:blank')
        tab.notices.add(`${notice} ${loss} and what was typed are gone, and old refs are stale.`);
      tab.detach();
      tab.dialogs.noteShown(undefined);
    }
  });
}

function noteTabEvent(tabs: Tabs, tab: Tab, event: TabEvent): void {
  tab.noteReport(event);
  if (event.type === 'chosen') tabs.noteFront(tab);
  else if (event.type === 'owner-input') tab.takeover?.noteUse();
  else if (event.type === 'zoom-chosen') tab.emulation.forgetZoom();
  else if (event.type === 'dialog') tab.dialogs.noteShown(event.dialog ?? undefined);
  else if (event.type === 'opened') {
    tab.noteOpener(tabs.withHandle(event.opener), event.isOwners);
    if (tab.opener) tab.emulation.inherit(tab.opener.emulation);
  }
}

export function syncTabs(profile: Profile, backend: Backend, tabs: Tabs): Promise<void> {
  return backend.listTabs((handles) => {
    // A browser that is ending lists no tabs, and ours must outlast it.
    if (handles.length === 0) profile.noteDeath(backend);
    if (profile.backend === backend) tabs.match(profile, handles, backend.reports.tabs ?? false);
  });
}

/** Whether this backend is still the one in use. If it has died or run wild, it is given up. */
export async function checkHealth(profile: Profile, backend: Backend, tabs: Tabs): Promise<boolean> {
  if (profile.backend !== backend) return false;
  const handles = await backend.handles().catch((error) => {
    if (!(error instanceof BackendError)) throw error;
    return error.fault === 'dialog' ? undefined : [];
  });
  if (handles?.length === 0) profile.noteDeath(backend);
  if (profile.backend !== backend) return false;
  // A backend that reports its tabs bounds its popups too. With any other, only a restart ends a flood.
  if (!handles || backend.reports.tabs || tabs.countUnusedPopups(profile, handles) <= MAX_UNUSED_POPUPS) return true;
  const popups = tabs.of(profile).filter((tab) => tabs.isUnusedPopup(tab));
  profile.lose(backend, 'The browser was restarted, as a page opened popups without end. Close that tab.');
  for (const popup of popups) tabs.remove(popup);
  return false;
}
