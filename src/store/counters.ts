import { SetupError } from '../common/errors.ts';
import { readRecord, readText, refuseNewerFormat, writePrivate } from './files.ts';

const FORMAT_VERSION = 1;
/** How far the file runs ahead, so that it is rarely written and a crash still repeats no id. */
const RESERVE = { ref: 1000, tab: 10 };

type Counter = keyof typeof RESERVE;

/** The next unused ref and tab numbers, which last across restarts. */
export class Counters {
  private readonly next: Record<Counter, number>;
  private stored: Record<Counter, number>;

  constructor(private readonly path: string) {
    const record = readText(path) === undefined ? { ref: 1, tab: 1 } : (readRecord(path) ?? {});
    refuseNewerFormat(path, record.version, FORMAT_VERSION);
    if (!Number.isSafeInteger(record.ref) || !Number.isSafeInteger(record.tab)) {
      throw new SetupError(`${path} is damaged; move it away, and tab ids and refs will start again at 1.`);
    }
    this.next = { ref: Number(record.ref), tab: Number(record.tab) };
    this.stored = { ...this.next };
  }

  peek(counter: Counter): number {
    return this.next[counter];
  }

  /** Uses up `count` numbers and returns the first. */
  take(counter: Counter, count = 1): number {
    const first = this.next[counter];
    this.next[counter] += count;
    if (this.next[counter] > this.stored[counter]) {
      this.save({ ...this.stored, [counter]: this.next[counter] + RESERVE[counter] });
    }
    return first;
  }

  /** Gives the reserve back, which keeps ids short. */
  close(): void {
    this.save({ ...this.next });
  }

  private save(values: Record<Counter, number>): void {
    writePrivate(this.path, `${JSON.stringify({ version: FORMAT_VERSION, ...values })}\n`);
    this.stored = values;
  }
}
