import { hasFault } from '../common/backend-error.ts';
import type { Sending } from '../engine/tab-backend.ts';
import type { Driver } from './driver.ts';
import type { Stage } from './input-actions.ts';

const MAX_OWED = 20;

type Run = (command: (driver: Driver) => Promise<void>) => Promise<void>;

/** Sends the stages of one browser's input, and keeps the releases that a dialog or a closing page has cut off. */
export class InputSender {
  private owed: Stage[] = [];

  get owesRelease(): boolean {
    return this.owed.length > 0;
  }

  /** All stages go in one turn, so that no other tab's input meets a modifier that is down. */
  async send(stages: Stage[], run: Run, { onSent, mayRelease }: Sending): Promise<void> {
    const waiting = [...stages];
    try {
      await run(async (driver) => {
        await this.release(driver, 'keys');
        onSent();
        for (const [index, stage] of stages.entries()) {
          const started = performance.now();
          await driver.performActions(stage.sources);
          waiting.shift();
          const isLastPress = index === 0 && waiting.length > 0 && waiting.every(({ releases }) => releases);
          if (isLastPress && mayRelease?.(performance.now() - started) === false)
            return void this.owed.push(...waiting);
        }
      });
    } catch (error) {
      const releases = waiting.filter((stage) => stage.releases);
      this.owed = [...this.owed, ...releases].slice(-MAX_OWED);
      // With only releases left, the page has had the input and is reacting to it.
      const hasArrived = waiting.length < stages.length && releases.length === waiting.length;
      if (!hasArrived || !hasFault(error, 'dialog', 'frame-gone', 'tab-gone')) throw error;
    }
  }

  async release(driver: Driver, only?: Stage['releases']): Promise<void> {
    for (const stage of this.owed.filter(({ releases }) => !only || releases === only)) {
      await driver.performActions(stage.sources);
      this.owed = this.owed.filter((other) => other !== stage);
    }
  }
}
