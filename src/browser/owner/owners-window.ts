/** Serves the owner in a backend that has a window for them: the address bar, zoom, files, downloads and lost tabs. */

import { opensInBrowser, parseAddress, parseUrl } from '../../common/address.ts';
import { messageOf } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import type { OwnersWindow } from '../../engine/backend.ts';
import { rememberZoom } from '../../store/profiles/zooms.ts';
import type { Settings } from '../../store/settings/settings-schema.ts';
import type { CallScope } from '../core/call-scope.ts';
import type { BrowserEvents } from '../core/events.ts';
import { listenWhileOpen } from '../core/events.ts';
import type { Profile } from '../core/profile.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Tabs } from '../core/tabs.ts';
import { uploadForOwner } from '../input/upload.ts';
import { loadIfGone } from '../navigation/gone-pages.ts';
import { saveHeld } from '../navigation/held-downloads.ts';
import { unclaimedDownloads, whileClaimed } from '../observe/download-claims.ts';
import { noteTraversal, noteTypedAddress } from '../observe/persons-steps.ts';

interface Parts {
  profile: Profile;
  tabs: Tabs;
  events: BrowserEvents;
  /** For the owner's own use of a tab. */
  contextFor(tab: Tab): TabContext;
  scope(): CallScope;
}

export function serveOwnersWindow({ profile, tabs, events, contextFor, scope }: Parts): void {
  profile.on('opened', ({ ownersWindow: window }) => {
    if (!window) return;
    reportFailure(window, () => offerLostTabs(window, () => tabs.of(profile), contextFor));
    window.onDownloadWanted((id) =>
      reportFailure(window, async () => {
        const held = unclaimedDownloads(profile).find((each) => each.id === id);
        if (held) await window.tell(`Saved ${await whileClaimed(profile, held, () => saveHeld(held, scope()))}`);
      }),
    );
  });
  listenWhileOpen(profile, events, 'tab-event', (tab, event) => {
    const window = tab.profile === profile && profile.backend?.ownersWindow;
    if (!window) return;
    if (event.type === 'address-entered')
      reportFailure(window, () => loadTyped(window, tab, event.text, scope().settings));
    else if (event.type === 'button-pressed') {
      if (event.button === 'stop') tab.memory.stoppedAt = Date.now();
      else noteTraversal(tab, event.button);
    } else if (event.type === 'download-failed')
      reportFailure(window, async () =>
        scope().downloads.list.noteFailure(
          { name: parseUrl(event.url)?.pathname.split('/').at(-1) || 'download', url: event.url },
          new Error(event.why),
        ),
      );
    else if (event.type === 'files-chosen')
      reportFailure(window, () => uploadForOwner(contextFor(tab), event.page, event.paths));
    else if (event.type === 'zoom-chosen' && !profile.settings.ephemeral)
      reportFailure(window, async () => rememberZoom(profile.paths.zooms, event.host, event.zoom));
  });
}

/** No call waits for these tasks, so the owner hears of a failure in the window. */
function reportFailure(window: OwnersWindow, task: () => Promise<unknown>): void {
  task()
    .catch((error) => window.tell(messageOf(error)))
    .catch(() => {});
}

/** Lost tabs don't load by themselves, since one of them may be what ended the browser. */
async function offerLostTabs(window: OwnersWindow, tabs: () => Tab[], contextFor: Parts['contextFor']): Promise<void> {
  const lost = () => tabs().filter((tab) => tab.isPageGone);
  if (lost().length < 2 && lost().every((tab) => tab.holder)) return;
  if (!(await window.offer(`The browser had ${plural(lost().length, 'tab')} open before.`, 'Reopen'))) return;
  await Promise.allSettled(lost().map((tab) => loadIfGone(contextFor(tab))));
}

async function loadTyped(window: OwnersWindow, tab: Tab, text: string, settings: Settings): Promise<void> {
  const url = parseAddress(text, settings.search_url);
  if (!opensInBrowser(url) || url.protocol === 'javascript:')
    return window.tell(`This browser opens no ${url.protocol} addresses.`);
  noteTypedAddress(tab, url.href);
  if (tab.handle) await window.load(tab.handle, url.href);
}
