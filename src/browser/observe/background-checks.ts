import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import { TabContext } from '../core/tab-channel.ts';
import { heldDownloads } from '../navigation/held-downloads.ts';

const ROUND_MS = 150;
const CHECK_MS = 1000;
const ROUNDS_BETWEEN_CHORES = 40;

/**
 * Between calls, brings the page script to documents that a page loads by itself and collects what it has gathered.
 * It stays in the driver's current window: switching would raise windows, and move the focus within pages.
 */
export function startPatrol(browser: Browser, scope: () => CallScope): () => void {
  let rounds = 0;
  const round = async () => {
    const { launch, tabs } = browser;
    if (!launch) return;
    if (++rounds % ROUNDS_BETWEEN_CHORES === 0) {
      launch.abilities.downloads?.sweep?.(heldDownloads(browser));
      launch.noteProcesses();
    }
    if (launch.abilities.earlyScript) return;
    const tab = tabs.withHandle(launch.session.currentHandle);
    if (!tab?.handle || !launch.session.isIdle || launch.session.isStalled(tab.handle)) return;
    await new TabContext(browser, tab, scope()).top.current.ping();
  };
  // Apart from the rounds, which a stuck page holds up. An engine with a tab strip bounds its popups itself.
  const check = async () => browser.launch && !browser.abilities.tabStrip && browser.health.check(browser.launch);
  const timers = [repeat(round, ROUND_MS), repeat(check, CHECK_MS)];
  return () => timers.forEach(clearInterval);
}

function repeat(task: () => Promise<unknown>, ms: number): NodeJS.Timeout {
  let isBusy = false;
  return setInterval(async () => {
    if (isBusy) return;
    isBusy = true;
    // Whatever went wrong here, the next call meets it again and reports it.
    await task().catch(() => {});
    isBusy = false;
  }, ms);
}
