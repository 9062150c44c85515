import { setTimeout as sleep } from 'node:timers/promises';

const SHORT_LIFE_MS = 30_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** Spaces out the starts of a browser that keeps failing to start, or dying soon afterwards. */
export class RestartPacer {
  private startedAt = 0;
  private shortLives = 0;
  private restartAt = 0;
  private failure: { problem: string; count: number; retryAt: number } | undefined;

  /** Why the last start failed, if it did. */
  get problem(): string | undefined {
    return this.failure?.problem;
  }

  get isTooSoonToRetry(): boolean {
    return Date.now() < (this.failure?.retryAt ?? 0);
  }

  /** Waits out the pause that the last death earned. */
  async beforeStart(signal: AbortSignal): Promise<void> {
    const left = this.restartAt - Date.now();
    if (left > 0) await sleep(left, undefined, { signal });
  }

  noteStart(): void {
    this.failure = undefined;
    this.startedAt = Date.now();
  }

  noteFailedStart(problem: string): void {
    const count = (this.failure?.count ?? 0) + 1;
    const waitMs = Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LONGEST_RETRY_MS);
    this.failure = { problem, count, retryAt: Date.now() + waitMs };
  }

  /** Gives a notice for agents if the next start will be delayed. */
  noteDeath(): string | undefined {
    this.shortLives = Date.now() - this.startedAt < SHORT_LIFE_MS ? this.shortLives + 1 : 0;
    if (this.shortLives < 2) return undefined;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (this.shortLives - 2), LONGEST_PAUSE_MS);
    this.restartAt = Date.now() + pauseMs;
    return `The browser was restarted after a pause of ${pauseMs / 1000} s, as it has ended soon after its start ${this.shortLives} times in a row.`;
  }
}
