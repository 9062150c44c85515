/** Pictures for the live view. They are taken only when asked for, and give way to calls. */

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveFrame } from '../../protocol/owner/live-api.ts';
import { pngSize, toInlineImage } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import { drawsNothing, type Shot, shootViewport } from '../content/screenshots.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import type { Tabs } from '../core/tabs.ts';
import { highlightIn } from '../observe/highlight.ts';

const PAUSE_MS = { changing: 60, still: 350 };
/** A long call, such as a wait, gets a picture this often. */
const GIVE_WAY_MS = 1000;

export class LivePictures {
  private taking: Promise<LiveFrame | undefined> | undefined;
  private last: LiveFrame | undefined;
  private nextAt = 0;
  private askedAt = 0;

  constructor(
    private readonly tabs: Tabs,
    private readonly contextFor: (tab: Tab) => TabContext,
  ) {}

  get lastWatchedAt(): number {
    return this.askedAt;
  }

  /** All who watch share one picture. */
  async next(known: string | undefined): Promise<LiveFrame | null> {
    this.askedAt = Date.now();
    this.taking ??= this.take()
      .catch(() => undefined)
      .finally(() => {
        this.taking = undefined;
      });
    const frame = await this.taking;
    if (!frame) return null;
    const { image, ...rest } = frame;
    return frame.stamp === known ? rest : frame;
  }

  private async take(): Promise<LiveFrame | undefined> {
    const { tabs, last } = this;
    const { calls } = tabs.active.profile;
    const isInUse = () => Date.now() - Math.max(tabs.active.lastInputAt, calls.lastEnd) < PAUSE_MS.still;
    await sleep(PAUSE_MS.changing);
    await poll(() => Date.now() >= this.nextAt || isInUse(), PAUSE_MS.still);
    this.nextAt = Date.now() + PAUSE_MS.still;
    if (!tabs.active.backend) return undefined;
    await poll(() => !calls.isAnyRunning, GIVE_WAY_MS);
    const tab = tabs.active;
    const shot = await this.shoot(tab);
    if (!shot) return undefined;
    const stamp = createHash('sha1').update(tab.id).update(shot.png).digest('base64url');
    const { width, height } = pngSize(shot.png);
    const { data, mimeType } = stamp === last?.stamp && last.image ? last.image : await toInlineImage(shot.png, width);
    this.last = {
      tab: tab.id,
      stamp,
      image: { data, mimeType },
      highlight: scaledHighlight(tab, shot.cssWidth, (shot.cssWidth * height) / width),
    };
    this.nextAt = Date.now() + (stamp === last?.stamp ? PAUSE_MS.still : 0);
    return this.last;
  }

  private async shoot(tab: Tab): Promise<Shot | undefined> {
    const { backend, calls } = tab.profile;
    if (!backend || !tab.isResponsive) return undefined;
    const painted = await tab.backend?.paint?.('viewport');
    if (painted) return { png: painted, cssWidth: pngSize(painted).width / (tab.view?.pixelRatio ?? 1) };
    // Turning the backend to another tab would take a call's focus, and can't be done under a dialog.
    const isElsewhere = backend.currentHandle !== tab.handle;
    if (
      calls.isHeldBack ||
      (isElsewhere && (calls.isAnyRunning || this.tabs.of(tab.profile).some(({ dialogs }) => dialogs.open)))
    )
      return undefined;
    const context = this.contextFor(tab);
    const viewport = await context.top.current.viewport();
    // A screenshot can hang while a new document is on its way.
    if (context.top.isLeaving || !backend.isIdle) return undefined;
    tab.memory.drawsNothing = drawsNothing(context);
    if (tab.memory.drawsNothing) return undefined;
    return { png: await shootViewport(context, viewport), cssWidth: viewport.width };
  }
}

function scaledHighlight(tab: Tab, width: number, height: number): LiveFrame['highlight'] {
  const highlight = highlightIn(tab);
  if (!highlight) return null;
  const { box, kind } = highlight;
  return { kind, x: box.x / width, y: box.y / height, width: box.width / width, height: box.height / height };
}
