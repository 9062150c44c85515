import { BoundedMap } from '../../common/bounded-map.ts';
import { stateFor } from '../../common/state-for.ts';
import type { FrameKey, Identity } from '../../protocol/page/places.ts';
import type { Counters } from '../../store/records/counters.ts';
import type { Agent } from './agent.ts';

const MAX_RANGES = 20_000;
const MAX_SHOWN = 100_000;
const MAX_SIGHTINGS = 8;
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

/** How a ref stood in one answer. */
interface Sighting {
  identity: Identity;
  viewer: object;
  answer: number;
}

/** Which document each ref belongs to, and how it was shown to each agent. */
export class RefLedger {
  /** Counts the answers that have been given. */
  answers = 0;
  private ranges: { first: number; end: number; home: RefHome }[] = [];
  private readonly shown = new BoundedMap<number, Sighting[]>(MAX_SHOWN);
  /** A token for each agent, so that no sighting keeps an ended session alive. */
  private readonly viewerOf = stateFor((_: Agent) => ({}));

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

  /** As the agent had last been shown it when `asOf` answers had been given. Failing that, as another had. */
  seenBy(agent: Agent, ref: number, asOf: number): Identity | undefined {
    const all = this.shown.get(ref) ?? [];
    const earlier = all.filter(({ answer }) => answer <= asOf);
    return (earlier.findLast(({ viewer }) => viewer === this.viewerOf(agent)) ?? earlier.at(-1) ?? all[0])?.identity;
  }

  /** Call as an answer is given. */
  recordShown(agent: Agent, identities: Iterable<[number, Identity]>): void {
    const [viewer, answer] = [this.viewerOf(agent), ++this.answers];
    for (const [ref, identity] of identities) {
      const earlier = this.shown.get(ref) ?? [];
      const last = earlier.at(-1);
      const isNews =
        last?.viewer !== viewer || last.identity.label !== identity.label || last.identity.row !== identity.row;
      this.shown.set(ref, isNews ? [...earlier.slice(1 - MAX_SIGHTINGS), { identity, viewer, answer }] : earlier);
    }
  }
}

/** Of all that a call came across, only what stands in its text was shown. */
export function shownIn(text: string, mentions: Map<number, Identity>): Map<number, Identity> {
  const shown = new Map<number, Identity>();
  for (const [, digits] of mentions.size > 0 ? text.matchAll(/(?:\[|"ref":")e(\d+)/g) : []) {
    const identity = mentions.get(Number(digits));
    if (identity) shown.set(Number(digits), identity);
  }
  return shown;
}
