import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pace } from '../../../src/browser/core/pace.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('background work slows down without use, and is brisk again at once with it', async () => {
  const pace = new Pace();
  const task = vi.fn(async () => {});
  const runsIn = async (ms) => {
    task.mockClear();
    await vi.advanceTimersByTimeAsync(ms);
    return task.mock.calls.length;
  };
  const stop = pace.repeat(task, { briskMs: 100, quietMs: 3000 });
  expect(await runsIn(30_000)).toBe(10);

  const release = pace.hold(1000);
  expect(await runsIn(5000)).toBe(50);
  release();
  expect(await runsIn(1000)).toBe(10);
  await runsIn(10_000);
  expect(await runsIn(30_000)).toBe(10);

  stop();
  pace.quickenFor(1000);
  expect(await runsIn(10_000)).toBe(0);
});
