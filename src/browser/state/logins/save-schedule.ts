/** When saving may use the browser: beside calls if it stays in the driver's window, and otherwise between them. */

import type { Launch } from '../../../webdriver/engine.ts';
import type { Browser } from '../../core/browser.ts';
import type { CallScope } from '../../core/call-scope.ts';
import type { Calls } from '../../core/calls-in-flight.ts';
import type { Tab } from '../../core/tab.ts';
import { TabContext } from '../../core/tab-channel.ts';
import { LATE_RESTORE } from '../../navigation/login-hooks.ts';
import { webUrl } from './places.ts';
import type { LoginRestorer } from './restorer.ts';
import type { LoginSaver } from './saver.ts';

const TICK_MS = 100;
const READ_EVERY_MS = 1000;
/** A helper window takes the focus, so it waits for a pause in the calls, and a longer one in the owner's input. */
const AFTER_CALL_MS = 800;
const AFTER_OWNER_MS = 3000;
/** An agent that never pauses waits for one sweep this often at most. */
const OVERDUE_MS = 10_000;
const OVERDUE_SWEEP_MS = 2000;

interface Parts {
  browser: Browser;
  launch: Launch;
  calls: Calls;
  saver: LoginSaver;
  restorer: LoginRestorer;
  ended: AbortSignal;
  scope(signal: AbortSignal): CallScope;
  warn(message: string): void;
}

export class SaveSchedule {
  private lastReadAt = 0;
  private lastSweepAt = 0;
  private round: Promise<void> | undefined;
  private readonly warnedOf = new Set<string>();

  constructor(private readonly parts: Parts) {
    const timer = setInterval(() => {
      // Whatever went wrong here, the place stays unread and the next call reports it.
      this.round ??= this.tick()
        .catch(() => {})
        .finally(() => {
          this.round = undefined;
        });
    }, TICK_MS).unref();
    parts.ended.addEventListener('abort', () => clearInterval(timer));
  }

  /** Reads every tab, then every unread place. */
  async flush(signal: AbortSignal): Promise<void> {
    const { browser, calls, saver, ended, scope } = this.parts;
    const mayGoOn = () => !ended.aborted && !signal.aborted;
    await calls.during(async () => {
      const tabs = browser.tabs.all.filter((tab) => this.answers(tab));
      const front = this.front();
      for (const tab of new Set([...(front ? [front] : []), ...tabs])) {
        if (webUrl(tab.url)) await saver.read(new TabContext(browser, tab, scope(signal)), mayGoOn).catch(() => {});
      }
      const host = this.front() ?? tabs[0];
      if (host) await saver.sweep(new TabContext(browser, host, scope(signal)), mayGoOn);
    });
  }

  private async tick(): Promise<void> {
    const { browser, calls, launch, saver, restorer, ended, scope } = this.parts;
    const tab = this.front();
    const url = webUrl(tab?.url);
    if (!launch.session.isIdle) return;
    const isPaused = calls.running === 0 && Date.now() - calls.lastEnd >= TICK_MS;
    const wait = url && isPaused && calls.lastEnd > this.lastReadAt ? 0 : READ_EVERY_MS;
    if (tab && url && Date.now() - this.lastReadAt >= wait) {
      this.lastReadAt = Date.now();
      const context = new TabContext(browser, tab, scope(ended));
      if (calls.running === 0 && restorer.owes(url)) {
        await restorer.restoreIn(context);
        if (!restorer.owes(url)) tab.notices.add(LATE_RESTORE);
      }
      // Going on after a call has moved the driver would pull it back.
      await saver.read(context, () => !ended.aborted && launch.session.currentHandle === tab.handle).catch(() => {});
    }
    if (saver.hasUnread && calls.running === 0) await this.sweepIfDue();
  }

  private async sweepIfDue(): Promise<void> {
    const { browser, calls, saver, ended, scope, warn } = this.parts;
    const now = Date.now();
    const lastInputAt = Math.max(0, ...browser.tabs.all.map((tab) => tab.lastInputAt));
    const isOwnerBusy = lastInputAt > calls.lastEnd + 500 && now - lastInputAt < AFTER_OWNER_MS;
    const isOverdue = now - Math.max(saver.unreadSince, this.lastSweepAt) > OVERDUE_MS;
    const isQuiet = now - Math.max(calls.lastEnd, saver.unreadSince, this.lastSweepAt) >= AFTER_CALL_MS;
    const tab = this.front() ?? browser.tabs.all.find((each) => this.answers(each));
    if (!tab || isOwnerBusy || !(isOverdue || isQuiet) || browser.tabs.all.some(({ dialog }) => dialog)) return;

    const interruption = new AbortController();
    const signal = AbortSignal.any([ended, interruption.signal]);
    const context = new TabContext(browser, tab, scope(signal));
    const sweep = async () => {
      // The page in front needs no helper, and one that is on its way elsewhere is not done with the sign-in.
      await saver.read(context, () => !signal.aborted).catch(() => {});
      if (context.top.isLeaving || tab.dialog) return [];
      try {
        return await saver.sweep(
          context,
          () => !signal.aborted && (calls.running === 0 || Date.now() - now < OVERDUE_SWEEP_MS),
        );
      } finally {
        // Back to the tab, where its dialogs can open and the patrol finds it.
        if (!ended.aborted) await context.despiteCancellation().top.current.ping();
      }
    };
    const done = sweep();
    calls.away = { done, giveWay: () => isOverdue || interruption.abort() };
    const missed = await done.finally(() => {
      calls.away = undefined;
      if (!signal.aborted) this.lastSweepAt = Date.now();
    });
    for (const place of missed.filter((each) => !this.warnedOf.has(each))) {
      this.warnedOf.add(place);
      warn(
        `${place} gave no page of its own, so its login is not saved; in login_groups, name an address there that does.`,
      );
    }
  }

  /** The tab whose window the driver is in. */
  private front(): Tab | undefined {
    const tab = this.parts.browser.tabs.withHandle(this.parts.launch.session.currentHandle);
    return tab && this.answers(tab) ? tab : undefined;
  }

  private answers({ handle, dialog }: Tab): boolean {
    return handle !== undefined && !dialog && !this.parts.launch.session.isStalled(handle);
  }
}
