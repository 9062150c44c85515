import { BoundedMap } from '../../common/bounded-map.ts';
import type { FrameKey } from '../../protocol/page/api.ts';
import type { Counters } from '../../store/records/counters.ts';

const MAX_RANGES = 20_000;
const MAX_SHOWN = 100_000;
/** A page reports how many refs it took, and could lie. */
const MAX_REFS_PER_CALL = 500_000;

export interface RefHome {
  tab: string;
  frames: FrameKey[];
  doc: string;
}

export interface Lease {
  first: number;
  reserved: number;
}

/** Which document each ref belongs to, and how it was last shown to an agent. */
export class RefLedger {
  private ranges: { first: number; end: number; home: RefHome }[] = [];
  private readonly shown = new BoundedMap<number, string>(MAX_SHOWN);

  constructor(private readonly counters: Counters) {}

  /** Numbers for one call to a page, which may go on past those that are reserved. */
  lease(reserved: number): Lease {
    return { first: this.counters.take('ref', reserved), reserved };
  }

  /** Books the refs that a call used. Returns false if a call in another tab took the same numbers meanwhile. */
  book({ first, reserved }: Lease, end: number, home: RefHome): boolean {
    const used = end - first;
    if (!(used > 0)) return true;
    if (used > MAX_REFS_PER_CALL || !Number.isInteger(used)) return false;
    if (used > reserved) {
      if (this.counters.peek('ref') !== first + reserved) return false;
      this.counters.take('ref', used - reserved);
    }
    if (this.ranges.push({ first, end, home }) > MAX_RANGES) this.ranges = this.ranges.slice(-MAX_RANGES / 2);
    return true;
  }

  wasIssued(ref: number): boolean {
    return ref > 0 && ref < this.counters.peek('ref');
  }

  homeOf(ref: number): RefHome | undefined {
    return this.ranges.findLast(({ first, end }) => ref >= first && ref < end)?.home;
  }

  lastShown(ref: number): string | undefined {
    return this.shown.get(ref);
  }

  /** Of all that a call came across, only what stands in its final text was shown. */
  recordShown(text: string, mentions: Map<number, string>): void {
    for (const [, digits] of text.matchAll(/(?:\[|"ref":")e(\d+)/g)) {
      const label = mentions.get(Number(digits));
      if (label !== undefined) this.shown.set(Number(digits), label);
    }
  }
}
