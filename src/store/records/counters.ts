import { messageOf } from '../../common/errors.ts';
import { setAsideDamaged } from '../disk/damaged-files.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;
/** How many ids the file reserves ahead, so that it is rarely written and a crash still repeats no id. */
const RESERVE = { ref: 1000, tab: 10 };

type Counter = keyof typeof RESERVE;

/** The next unused ref and tab numbers, which last across restarts. */
export class Counters {
  private readonly next: Record<Counter, number>;
  private stored: Record<Counter, number>;

  private isFailing = false;

  constructor(
    private readonly path: string,
    private readonly warn: (message: string) => void,
  ) {
    const record = readStore(path, FORMAT_VERSION) ?? { ref: 1, tab: 1 };
    const isWhole = [record.ref, record.tab].every((value) => Number.isSafeInteger(value) && Number(value) > 0);
    if (!isWhole) setAsideDamaged(path, 'Tab ids and refs start again at 1.');
    this.next = isWhole ? { ref: Number(record.ref), tab: Number(record.tab) } : { ref: 1, tab: 1 };
    this.stored = { ...this.next };
  }

  peek(counter: Counter): number {
    return this.next[counter];
  }

  /** Uses up `count` numbers and returns the first. */
  take(counter: Counter, count = 1): number {
    const first = this.next[counter];
    this.next[counter] += count;
    const ahead = (each: Counter) =>
      this.next[each] > this.stored[each] ? this.next[each] + RESERVE[each] : this.stored[each];
    if (this.isFailing || this.next[counter] > this.stored[counter])
      this.save({ ref: ahead('ref'), tab: ahead('tab') });
    return first;
  }

  /** Gives the reserve back, which keeps ids short. */
  close(): void {
    this.save({ ...this.next });
  }

  /** Never throws: the numbers in memory still hold, and the next `take` tries again. */
  private save(values: Record<Counter, number>): void {
    try {
      writePrivateFile(this.path, `${JSON.stringify({ version: FORMAT_VERSION, ...values })}\n`);
      this.stored = values;
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing) this.warn(`Tab ids and refs may repeat after a restart: ${messageOf(error)}`);
      this.isFailing = true;
    }
  }
}
