import { settlesWithin } from '../../system/waiting.ts';

const GIVE_WAY_MS = 4000;

/** Keeps saving's helper window and agents' calls apart: it could take an action's focus, or swallow its dialog. */
export class Calls {
  running = 0;
  lastEnd = 0;
  /** Set while the helper window is open. */
  away: { done: Promise<unknown>; giveWay(): void } | undefined;

  async during<Result>(call: () => Promise<Result>): Promise<Result> {
    this.running++;
    try {
      this.away?.giveWay();
      if (this.away) await settlesWithin(this.away.done, GIVE_WAY_MS);
      return await call();
    } finally {
      this.running--;
      this.lastEnd = Date.now();
    }
  }
}
