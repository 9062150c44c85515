/** Which sites have shown a document: in the frames of a tab's page, and in a backend's whole life. */

import { BoundedMap } from '../../common/bounded-map.ts';
import { stateFor } from '../../common/state-for.ts';
import type { Backend } from '../../engine/backend.ts';
import type { Profile } from './profile.ts';
import type { Tab } from './tab.ts';

const inFrames = stateFor<Tab, BoundedMap<string, true>>(() => new BoundedMap(50));
const visited = stateFor<Backend, BoundedMap<string, true>>(() => new BoundedMap(1000));

/** Call for each answer of a document, before the tab's address is brought up to date. */
export function noteDocument(tab: Tab, url: string, isTop: boolean): void {
  if (isTop && tab.url !== url) inFrames(tab).clear();
  const origin = /^https?:\/\/[^/]+/.exec(url)?.[0];
  if (origin && !isTop) noteFrameSite(tab, origin);
  if (origin && tab.profile.backend) visited(tab.profile.backend).set(origin, true);
}

export function noteFrameSite(tab: Tab, site: string): void {
  inFrames(tab).set(site, true);
}

/** No engine tells which frame a dialog is from, so it may be from any of these. */
export function sitesIn(tab: Tab): string[] {
  return [tab.site, ...inFrames(tab).keys()];
}

/** The oldest first. */
export function visitedOrigins({ backend }: Profile): string[] {
  return backend ? [...visited(backend).keys()] : [];
}
