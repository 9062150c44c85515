/** How often a profile's background work looks at the browser: briskly while it is in use, and seldom once it is not. */
import { withoutOverlap } from '../../system/repeat.ts';

export interface Intervals {
  briskMs: number;
  quietMs: number;
}

export class Pace {
  private briskUntil = 0;
  private holds = 0;
  private readonly wakers = new Set<() => void>();

  get isBrisk(): boolean {
    return this.holds > 0 || Date.now() < this.briskUntil;
  }

  /** Grows with the time since the last use, so that each wait is about twice the one before. */
  intervalOf({ briskMs, quietMs }: Intervals): number {
    return this.isBrisk ? briskMs : Math.min(Math.max(Date.now() - this.briskUntil, briskMs), quietMs);
  }

  quickenFor(ms: number): void {
    const wasBrisk = this.isBrisk;
    this.briskUntil = Math.max(this.briskUntil, Date.now() + ms);
    if (!wasBrisk) for (const wake of this.wakers) wake();
  }

  /** Stays brisk until `ms` after the function that this gives is called. */
  hold(ms: number): () => void {
    this.quickenFor(ms);
    this.holds++;
    return () => {
      this.quickenFor(ms);
      this.holds--;
    };
  }

  /** Like `repeat`, at this pace. */
  repeat(task: () => Promise<unknown>, intervals: Intervals): () => void {
    let timer: NodeJS.Timeout | undefined;
    const arm = () => {
      clearTimeout(timer);
      timer = setTimeout(run, this.intervalOf(intervals)).unref();
    };
    const runAlone = withoutOverlap(task);
    const run = () => {
      arm();
      void runAlone();
    };
    this.wakers.add(arm);
    arm();
    return () => {
      this.wakers.delete(arm);
      clearTimeout(timer);
    };
  }
}
