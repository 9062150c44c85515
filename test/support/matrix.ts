/** What only the full matrix runs (TEST_ALL=1), so that `npm test` stays short. */
import { test } from 'vitest';

export const isFull = Boolean(process.env.TEST_ALL);

/** For a test that names its own engines: the first that it lists, and all of them in the full matrix. */
export function engines<Engine>(...all: Engine[]): Engine[] {
  return sample(all);
}

/** For costly cases that take the same way through the code: the first few, and all of them in the full matrix. */
export function sample<Case>(all: Case[], count = 1): Case[] {
  return isFull ? all : all.slice(0, count);
}

const leftOut = Object.assign(() => {}, { each: () => () => {} });

/** For a test of something that only some engines do. */
export const testIf = (applies: unknown) => (applies ? test : leftOut);

/** For a slow test of a feature whose main way another test covers. */
export const thoroughIf = (applies: unknown) => testIf(isFull && applies);
export const thorough = thoroughIf(true);
