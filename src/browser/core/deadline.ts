import { CALL_WAITING_MS } from '../../common/times.ts';
import { poll } from '../../system/waiting.ts';

/** All of one call's waiting for pages. The time that it waits for the owner does not count. */
export class Deadline {
  constructor(private leftMs = CALL_WAITING_MS) {}

  get hasPassed(): boolean {
    return this.leftMs <= 0;
  }

  /** Asks until there is an answer, for `mostMs` or what is left. `isLast` says that no other try follows. */
  async wait<Answer>(
    ask: (isLast: boolean) => Promise<Answer | undefined | false>,
    mostMs: number,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const [started, limit] = [Date.now(), Math.min(mostMs, this.leftMs)];
    try {
      return (limit > 0 ? await poll(() => ask(false), limit, signal) : undefined) ?? ((await ask(true)) || undefined);
    } finally {
      this.leftMs -= Math.min(Date.now() - started, limit);
    }
  }
}
