/** When saving may use the browser: beside calls if it stays in the backend's current tab, and otherwise between them. */

import type { Backend } from '../../../engine/backend.ts';
import type { CallsInFlight } from '../../core/calls-in-flight.ts';
import type { Profile } from '../../core/profile.ts';
import type { Tab } from '../../core/tab.ts';
import type { TabContext } from '../../core/tab-context.ts';
import type { Tabs } from '../../core/tabs.ts';
import { LATE_RESTORE } from '../../navigation/login-hooks.ts';
import { webUrl } from './places.ts';
import type { LoginRestorer } from './restorer.ts';
import type { LoginSaver } from './saver.ts';

const TICK_MS = 100;
const QUIET_TICK_MS = 3500;
const READ_EVERY_MS = 1000;
/** For what no page shows a sign of, such as an HttpOnly cookie that another tab has been given. */
const READ_WITHOUT_SIGN_MS = 30_000;
/** A helper window takes the focus, so it waits for a pause in the calls, and a longer one in the owner's input. */
const AFTER_CALL_MS = 800;
const AFTER_OWNER_MS = 3000;
/** An agent that never pauses waits for one sweep this often at most. */
const OVERDUE_MS = 10_000;
const OVERDUE_SWEEP_MS = 2000;

/** What saved logins need of the rest of the daemon. */
export interface LoginEnvironment {
  profile: Profile;
  tabs: Tabs;
  calls: CallsInFlight;
  /** For the daemon's own use of a tab. */
  contextFor(tab: Tab, signal: AbortSignal): TabContext;
  warn(message: string): void;
}

interface Parts extends LoginEnvironment {
  backend: Backend;
  saver: LoginSaver;
  restorer: LoginRestorer;
  ended: AbortSignal;
}

export class SaveSchedule {
  private lastLookAt = 0;
  private lastSweepAt = 0;
  /** The page's stamp before the last reading, and when that was. */
  private lastRead: { stamp?: string | undefined; at: number } = { at: 0 };
  private readonly warnedOf = new Set<string>();

  constructor(private readonly parts: Parts) {
    parts.ended.addEventListener(
      'abort',
      parts.profile.pace.repeat(() => this.tick(), { briskMs: TICK_MS, quietMs: QUIET_TICK_MS }),
    );
  }

  /** Reads every tab, then every unread place. */
  async flush(signal: AbortSignal): Promise<void> {
    const { calls, saver, ended, contextFor } = this.parts;
    const mayGoOn = () => !ended.aborted && !signal.aborted;
    await calls.whileRunning(async () => {
      const tabs = this.tabs.filter(({ isResponsive }) => isResponsive);
      const front = this.current();
      for (const tab of new Set([...(front ? [front] : []), ...tabs])) {
        if (webUrl(tab.url)) await saver.read(contextFor(tab, signal), mayGoOn).catch(() => {});
      }
      const host = this.current() ?? tabs[0];
      if (host) await saver.sweep(contextFor(host, signal), mayGoOn);
    });
  }

  private async tick(): Promise<void> {
    const { calls, backend, saver, restorer, ended, contextFor } = this.parts;
    const tab = this.current();
    const url = webUrl(tab?.isPageGone ? undefined : tab?.url);
    if (!backend.isIdle) return;
    const isPaused = !calls.isAnyRunning && Date.now() - calls.lastEnd >= TICK_MS;
    const wait = url && isPaused && calls.lastEnd > this.lastLookAt ? 0 : READ_EVERY_MS;
    if (tab && url && Date.now() - this.lastLookAt >= wait) {
      this.lastLookAt = Date.now();
      const context = contextFor(tab, ended);
      if (!calls.isAnyRunning && restorer.owes(url)) {
        if ((await restorer.catchUp(context, [])) === 'saved' && !restorer.owes(url)) tab.notices.add(LATE_RESTORE);
      }
      // Going on after a call has turned the backend to another tab would pull it back.
      const mayGoOn = () => !ended.aborted && backend.currentHandle === tab.handle;
      await this.readIfChanged(context, mayGoOn);
    }
    if (saver.hasUnread && !calls.isAnyRunning) await this.sweepIfDue();
  }

  /** While nobody uses the browser, one command tells whether the four of a reading are needed. */
  private async readIfChanged(context: TabContext, mayGoOn: () => boolean): Promise<void> {
    const stamp = context.profile.pace.isBrisk
      ? undefined
      : await context.top.current.loginStamp().catch(() => undefined);
    if (stamp && stamp === this.lastRead.stamp && Date.now() - this.lastRead.at < READ_WITHOUT_SIGN_MS) return;
    const at = Date.now();
    if (mayGoOn() && (await this.parts.saver.read(context, mayGoOn).catch(() => false))) this.lastRead = { stamp, at };
  }

  private async sweepIfDue(): Promise<void> {
    const { calls, saver, ended, contextFor, warn } = this.parts;
    const now = Date.now();
    const lastInputAt = Math.max(0, ...this.tabs.map((tab) => tab.lastInputAt));
    const isOwnerBusy = lastInputAt > calls.lastEnd + 500 && now - lastInputAt < AFTER_OWNER_MS;
    const isOverdue = now - Math.max(saver.unreadSince, this.lastSweepAt) > OVERDUE_MS;
    const isQuiet = now - Math.max(calls.lastEnd, saver.unreadSince, this.lastSweepAt) >= AFTER_CALL_MS;
    const tab = this.current() ?? this.tabs.find(({ isResponsive }) => isResponsive);
    if (!tab || isOwnerBusy || !(isOverdue || isQuiet) || this.tabs.some(({ dialogs }) => dialogs.open)) return;

    const interruption = new AbortController();
    const signal = AbortSignal.any([ended, interruption.signal]);
    const context = contextFor(tab, signal);
    const sweep = async () => {
      // The page in front needs no helper, and one that is on its way elsewhere is not done with the sign-in.
      await saver.read(context, () => !signal.aborted).catch(() => {});
      if (context.top.isLeaving || tab.dialogs.open) return [];
      try {
        return await saver.sweep(
          context,
          () => !signal.aborted && (!calls.isAnyRunning || Date.now() - now < OVERDUE_SWEEP_MS),
        );
      } finally {
        // Back to the tab, where its dialogs can open and the background checks find it.
        if (!ended.aborted) await context.despiteCancellation().top.current.ping();
      }
    };
    const giveWay = () => isOverdue || interruption.abort();
    const missed = await calls.holdBackFor(sweep(), giveWay).finally(() => {
      if (!signal.aborted) this.lastSweepAt = Date.now();
    });
    for (const place of missed.filter((each) => !this.warnedOf.has(each))) {
      this.warnedOf.add(place);
      warn(
        `${place} gave no page of its own, so its login is not saved; in login_groups, name an address there that does.`,
      );
    }
  }

  /** The backend's current tab. */
  private current(): Tab | undefined {
    const tab = this.parts.tabs.withHandle(this.parts.backend.currentHandle);
    return tab?.isResponsive ? tab : undefined;
  }

  private get tabs(): Tab[] {
    return this.parts.tabs.of(this.parts.profile);
  }
}
