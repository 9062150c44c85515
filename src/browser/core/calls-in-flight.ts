import { settlesWithin } from '../../system/waiting.ts';
import type { Pace } from './pace.ts';

const GIVE_WAY_MS = 4000;
/** What an action starts may go on for a moment after its answer. */
const BRISK_AFTER_CALL_MS = 2000;

/** A profile's count of calls, by which background work keeps out of their way. */
export class CallsInFlight {
  private inBrowser = 0;
  private leftBrowserAt = 0;
  private unfinished = 0;
  private finishedAt = Date.now();
  private chore: { done: Promise<unknown>; giveWay(): void } | undefined;

  constructor(private readonly pace: Pace) {}

  /** Whether a call is using the browser. One that waits for the owner is not. */
  get isAnyRunning(): boolean {
    return this.inBrowser > 0;
  }

  get running(): number {
    return this.inBrowser;
  }

  /** When a call last stopped using the browser. */
  get lastEnd(): number {
    return this.leftBrowserAt;
  }

  /** When the last call finished, or now while one has not, whatever it waits for. */
  get lastCallAt(): number {
    return this.unfinished > 0 ? Date.now() : this.finishedAt;
  }

  get isHeldBack(): boolean {
    return this.chore !== undefined;
  }

  async whileUnfinished<Result>(call: () => Promise<Result>): Promise<Result> {
    this.unfinished++;
    return call().finally(() => {
      this.unfinished--;
      this.finishedAt = Date.now();
    });
  }

  async whileRunning<Result>(call: () => Promise<Result>): Promise<Result> {
    this.inBrowser++;
    const release = this.pace.hold(BRISK_AFTER_CALL_MS);
    try {
      this.chore?.giveWay();
      if (this.chore) await settlesWithin(this.chore.done, GIVE_WAY_MS);
      return await call();
    } finally {
      release();
      this.inBrowser--;
      this.leftBrowserAt = Date.now();
    }
  }

  /** Makes new calls wait for a chore that could take their focus or swallow their dialog. Each asks it to give way. */
  holdBackFor<Result>(done: Promise<Result>, giveWay: () => void): Promise<Result> {
    this.chore = { done, giveWay };
    return done.finally(() => {
      this.chore = undefined;
    });
  }
}
