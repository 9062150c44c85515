/** Pictures for the live view. They are taken only when asked for, and give way to calls. */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveFrame } from '../../protocol/owner/live-api.ts';
import { pngSize, toInlineImage } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import type { Shot } from '../content/screenshots.ts';
import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import type { Tab } from '../core/tab.ts';
import { TabContext } from '../core/tab-channel.ts';

const PAUSE_MS = { changing: 60, still: 350 };
/** A long call, such as a wait, gets a picture this often. */
const GIVE_WAY_MS = 1000;
const HIGHLIGHT_MS = { action: 2000, match: 4000 };

export class LivePictures {
  private taking: Promise<LiveFrame | undefined> | undefined;
  private last: LiveFrame | undefined;
  private nextAt = 0;

  constructor(
    private readonly browser: Browser,
    private readonly scope: () => CallScope,
  ) {}

  /** All who watch share one picture. */
  async next(known: string | undefined): Promise<LiveFrame | null> {
    this.browser.watchedAt = Date.now();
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
    const { browser, last } = this;
    const isInUse = () =>
      Date.now() - Math.max(browser.tabs.active.lastInputAt, browser.logins.calls.lastEnd) < PAUSE_MS.still;
    await sleep(PAUSE_MS.changing);
    await poll(() => Date.now() >= this.nextAt || isInUse(), PAUSE_MS.still);
    this.nextAt = Date.now() + PAUSE_MS.still;
    if (!browser.launch) return undefined;
    await poll(() => browser.logins.calls.running === 0, GIVE_WAY_MS);
    const tab = browser.tabs.active;
    const shot = await this.shoot(tab);
    if (!shot) return undefined;
    const stamp = createHash('sha1').update(tab.id).update(shot.png).digest('base64url');
    const { width, height } = pngSize(shot.png);
    const { data, mimeType } = stamp === last?.stamp && last.image ? last.image : await toInlineImage(shot.png, width);
    this.last = {
      tab: tab.id,
      stamp,
      image: { data, mimeType },
      highlight: highlightIn(tab, shot.cssWidth, (shot.cssWidth * height) / width),
    };
    this.nextAt = Date.now() + (stamp === last?.stamp ? PAUSE_MS.still : 0);
    return this.last;
  }

  private async shoot(tab: Tab): Promise<Shot | undefined> {
    const { launch, abilities, tabs, logins } = this.browser;
    if (!launch || !tab.handle || tab.dialog || launch.session.isStalled(tab.handle)) return undefined;
    if (abilities.snapshot) {
      const png = await abilities.snapshot(tab.handle, 'viewport');
      return { png, cssWidth: pngSize(png).width / (tab.view?.pixelRatio ?? 1) };
    }
    // Turning the driver to another window would take a call's focus, and can't be done under a dialog.
    const isElsewhere = launch.session.currentHandle !== tab.handle;
    if (logins.calls.away || (isElsewhere && (logins.calls.running > 0 || tabs.all.some(({ dialog }) => dialog))))
      return undefined;
    const context = new TabContext(this.browser, tab, this.scope());
    const { width } = await context.top.current.viewport();
    // The driver's screenshot hangs while a new document is on its way.
    if (context.top.isLeaving || !launch.session.isIdle) return undefined;
    return { png: Buffer.from(await context.command((driver) => driver.takeScreenshot()), 'base64'), cssWidth: width };
  }
}

function highlightIn({ highlight, url }: Tab, width: number, height: number): LiveFrame['highlight'] {
  if (!highlight || highlight.url !== url || Date.now() - highlight.at > HIGHLIGHT_MS[highlight.kind]) return null;
  const { box, kind } = highlight;
  return { kind, x: box.x / width, y: box.y / height, width: box.width / width, height: box.height / height };
}
