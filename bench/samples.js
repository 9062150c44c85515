// Gathers each contender's samples, and prints their medians beside the goals.
import { median } from './support.js';

export class Samples {
  #byWork = {};

  /** Gives the function that notes one contender's samples. */
  of(name) {
    return (work, value) => {
      this.#byWork[work] ??= {};
      this.#byWork[work][name] = [...(this.#byWork[work][name] ?? []), value];
    };
  }

  mediansOf(work) {
    return Object.fromEntries(Object.entries(this.#byWork[work] ?? {}).map(([name, all]) => [name, median(all)]));
  }

  /** `goals` gives, for each work and engine, the most that its figure may be of the better peer's. */
  print(goals, peers) {
    const works = new Set([...Object.keys(goals), ...Object.keys(this.#byWork)]);
    console.table(Object.fromEntries([...works].map((work) => [work, this.#row(work, goals[work], peers)])));
  }

  #row(work, goals = {}, peers = []) {
    const medians = this.mediansOf(work);
    const row = Object.fromEntries(Object.entries(medians).map(([name, value]) => [name, rounded(value)]));
    const best = Math.min(...peers.map((name) => medians[name] ?? Infinity));
    for (const [engine, goal] of best < Infinity ? Object.entries(goals) : []) {
      if (!(engine in medians)) continue;
      const ratio = medians[engine] / best;
      row[`ratio of ${engine}`] = `${ratio.toFixed(3)}${goal ? against(ratio, goal) : ''}`;
    }
    return row;
  }
}

export const rounded = (value) => (value < 10 ? Number(value.toFixed(2)) : Math.round(value));

export const against = (value, goal) => ` (${value <= goal ? 'meets' : 'MISSES'} ${rounded(goal)})`;
