/** Lets the pages of every profile know whether a person's steps are being recorded. */

import { reachAllFrames } from '../../browser/core/frame-tree.ts';
import type { Profile } from '../../browser/core/profile.ts';
import type { Profiles } from '../../browser/core/profiles.ts';
import type { Tab } from '../../browser/core/tab.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import type { Tabs } from '../../browser/core/tabs.ts';
import { stateFor } from '../../common/state-for.ts';
import type { Backend } from '../../engine/backend.ts';
import { settlesWithin } from '../../system/waiting.ts';

const TELLING_WAIT_MS = 3000;

export interface Pages {
  profiles: Profiles;
  tabs: Tabs;
  /** For the daemon's own use of a tab. */
  contextFor(tab: Tab): TabContext;
}

const told = stateFor<Profile, { backend?: Backend | undefined; frames?: string }>(() => ({}));

export async function tellPages(pages: Pages, isOn: boolean): Promise<void> {
  await Promise.all(pages.profiles.all.map((profile) => tellProfile(pages, profile, isOn)));
}

/** Every request tells a document whether to record. Some backends raise each window that they turn to. */
async function tellProfile({ tabs, contextFor }: Pages, profile: Profile, isOn: boolean): Promise<void> {
  const { backend } = profile;
  profile.isRecording = isOn;
  told(profile).backend = backend;
  if (!backend) return;
  await backend.announceRecording?.(isOn).catch(() => {});
  const telling = tabs
    .of(profile)
    .filter((tab) => tab.handle && !tab.dialogs.open)
    .filter(({ handle }) => backend.announceRecording || handle === backend.currentHandle)
    .map((tab) => reachAllFrames(contextFor(tab).top));
  await settlesWithin(Promise.allSettled(telling), TELLING_WAIT_MS);
}

export async function reachNewDocuments(pages: Pages): Promise<void> {
  await Promise.allSettled(pages.profiles.all.map((profile) => reachNewIn(pages, profile)));
}

/** Entering a frame moves the focus, so it is done only when there is a new one. */
async function reachNewIn(pages: Pages, profile: Profile): Promise<void> {
  const { backend } = profile;
  if (backend !== told(profile).backend) return tellProfile(pages, profile, pages.profiles.default.isRecording);
  if (!backend || backend.announceRecording || !backend.isIdle) return;
  const tab = pages.tabs.withHandle(backend.currentHandle);
  if (!tab?.isResponsive) return;
  const { top } = pages.contextFor(tab);
  const frames = await top.current.frames();
  const found = JSON.stringify([top.doc, frames, frames.length > 0 && (await top.current.frameLoads())]);
  if (found !== told(profile).frames && frames.length > 0) await reachAllFrames(top);
  told(profile).frames = found;
}
