/** Notices a browser that has died or run wild, and paces its restarts. */
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { isOnFullDisk } from '../../store/full-disk.ts';
import type { Launch } from '../../webdriver/engine.ts';
import { DriverError } from '../../webdriver/webdriverio-client.ts';
import type { Browser } from './browser.ts';

/** A call that follows another this closely needs no check of its own. */
const FRESH_MS = 20;
const SHORT_LIFE_MS = 30_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
const MAX_UNUSED_POPUPS = 30;

export class Health {
  private lastCallEnd = 0;
  private startedAt = 0;
  private shortLives = 0;
  private restartAt = 0;

  constructor(private readonly browser: Browser) {}

  /** A dead web process ends the session and no process of ours. Found out first, that costs the call nothing. */
  async around<Result>(call: () => Promise<Result>): Promise<Result> {
    const { launch } = this.browser;
    if (launch && performance.now() - this.lastCallEnd > FRESH_MS) await this.check(launch);
    try {
      return await call();
    } catch (error) {
      const hasEnded = hasCode(error, 'browser_unavailable') && this.browser.status().state === 'closed';
      const fullDisk = hasEnded && this.fullDisk();
      if (!fullDisk) throw error;
      const cause = `The disk is full (${fullDisk}): ask your user to free some space.`;
      throw new ToolError('browser_unavailable', `${messageOf(error)} ${cause}`);
    } finally {
      this.lastCallEnd = performance.now();
    }
  }

  /** Says where the browser has no room to write, if so. It ends then, and says nothing of why. */
  fullDisk(): string | undefined {
    const folder = [dirname(this.browser.options.paths.runtime), tmpdir()].find(isOnFullDisk);
    return folder && `no room in ${folder}`;
  }

  /** Whether this browser is still the one in use. If it is past using, it is given up. */
  async check(launch: Launch): Promise<boolean> {
    if (this.browser.launch !== launch) return false;
    try {
      const handles = await launch.session.windowHandles();
      if (handles.length === 0) this.noteDeath(launch);
      else if (!launch.abilities.tabStrip) this.stopPopupFlood(launch, handles);
    } catch (error) {
      if (!(error instanceof DriverError)) throw error;
      if (error.fault !== 'dialog') this.noteDeath(launch);
    }
    return this.browser.launch === launch;
  }

  noteDeath(launch: Launch): void {
    if (this.browser.launch !== launch) return;
    this.shortLives = Date.now() - this.startedAt < SHORT_LIFE_MS ? this.shortLives + 1 : 0;
    const pauseMs = this.shortLives < 2 ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** (this.shortLives - 2), LONGEST_PAUSE_MS);
    this.restartAt = Date.now() + pauseMs;
    const notice = `The browser was restarted after a pause of ${pauseMs / 1000} s, as it has ended soon after its start ${this.shortLives} times in a row.`;
    this.browser.lose(launch, pauseMs > 0 ? notice : undefined);
  }

  /** Waits out the pause that the last death earned. */
  async beforeStart(signal: AbortSignal): Promise<void> {
    const left = this.restartAt - Date.now();
    if (left > 0) await sleep(left, undefined, { signal });
  }

  noteStart(): void {
    this.startedAt = Date.now();
  }

  /** Plain WebDriver can neither refuse a popup nor tell whose it is, so only a restart ends a flood. */
  private stopPopupFlood(launch: Launch, handles: string[]): void {
    const { tabs } = this.browser;
    if (this.browser.launch !== launch || tabs.countUnusedPopups(handles) <= MAX_UNUSED_POPUPS) return;
    const popups = tabs.all.filter((tab) => tab.isUnusedPopup);
    this.browser.lose(launch, 'The browser was restarted, as a page opened popups without end. Close that tab.');
    for (const popup of popups) tabs.remove(popup);
  }
}
