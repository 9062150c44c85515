import type { Browser } from '../core/browser.ts';
import type { CallScope } from '../core/call-scope.ts';
import { refreshTabs } from '../navigation/opening-tabs.ts';

const LONGEST_CHECK_MS = 5000;

export interface IdleOptions {
  idleMs: number;
  /** When the last call ended, or now while one runs. Unfinished calls and their downloads count as running. */
  lastCallAt(): number;
  scope(): CallScope;
}

/** Closes a browser that neither an agent nor its owner has used for a while. The next call opens it again. */
export function releaseWhenIdle(browser: Browser, { idleMs, lastCallAt, scope }: IdleOptions): () => void {
  const isIdle = () => {
    const lastInputs = browser.tabs.all.map((tab) => tab.lastInputAt);
    const isDownloading = Boolean(browser.abilities.downloads?.held().length);
    const isTakenOver = browser.tabs.all.some((tab) => tab.takeover);
    return (
      !isDownloading && !isTakenOver && Date.now() - Math.max(lastCallAt(), browser.watchedAt, ...lastInputs) >= idleMs
    );
  };
  let isChecking = false;
  const check = async () => {
    const { launch } = browser;
    if (!launch || !isIdle()) return;
    // The owner may be busy in a tab that nothing has looked at, and each tab must come back at its latest address.
    await refreshTabs(browser, scope()).catch(() => {});
    await browser.logins.flush();
    if (isIdle()) browser.lose(launch, 'The browser was closed while idle, and has opened again.');
  };
  const timer = setInterval(
    async () => {
      if (isChecking) return;
      isChecking = true;
      await check().catch(() => {});
      isChecking = false;
    },
    Math.min(idleMs / 4, LONGEST_CHECK_MS),
  );
  return () => clearInterval(timer);
}
