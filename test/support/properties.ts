import fc from 'fast-check';

/** FUZZ=20000 tries that many cases of each property, from a new seed. A failure prints its seed and its input. */
const FUZZ = Number(process.env.FUZZ);

export function runs(numRuns: number) {
  return FUZZ ? { numRuns: FUZZ } : { seed: 20261225, numRuns };
}

export function holds(inputs: fc.Arbitrary<unknown>[], check: (...values) => unknown, numRuns = 150): void {
  fc.assert(
    fc.property(...inputs, (...values) => void check(...values)),
    runs(numRuns),
  );
}
