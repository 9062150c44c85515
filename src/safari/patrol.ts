import type { Browser } from './browser.ts';
import { heldDownloads } from './held-downloads.ts';
import { Page } from './page.ts';
import type { Scope } from './scope.ts';

const ROUND_MS = 150;
const ROUNDS_BETWEEN_CHECKS = 6;
const ROUNDS_BETWEEN_CHORES = 40;

/**
 * Between calls, brings the page script to documents that a page loads by itself and collects what it has gathered.
 * It stays in the driver's current window: switching would raise windows, and move the focus within pages.
 */
export function startPatrol(browser: Browser, scope: () => Scope): () => void {
  let rounds = 0;
  let isBusy = false;
  const round = async () => {
    const { launch, tabs } = browser;
    if (!launch) return;
    if (++rounds % ROUNDS_BETWEEN_CHORES === 0) {
      launch.abilities.downloads?.sweep?.(heldDownloads(browser));
      launch.noteProcesses();
    }
    if (rounds % ROUNDS_BETWEEN_CHECKS === 0 && !(await browser.health.check(launch))) return;
    if (launch.abilities.earlyScript) return;
    const tab = tabs.withHandle(launch.session.currentHandle);
    if (!tab?.handle || !launch.session.isIdle || launch.session.isStalled(tab.handle)) return;
    await new Page(browser, tab, scope()).top.current.ping();
  };
  const timer = setInterval(async () => {
    if (isBusy) return;
    isBusy = true;
    // Whatever went wrong here, the next call meets it again and reports it.
    await round().catch(() => {});
    isBusy = false;
  }, ROUND_MS);
  return () => clearInterval(timer);
}
