import { expect, test, vi } from 'vitest';
import { safari } from '../../src/safari/engines.ts';
import { probesFor, runSelfTest } from '../../src/self-test/self-test.ts';

test('a probe that ends in an error fails, its cause stays out of the results, and the next has a new browser', async () => {
  const tab = { setUp: async () => {}, load: () => Promise.reject(new Error('no room in /Users/ada')) };
  const stop = vi.fn();
  const launch = vi.fn(
    async () =>
      ({ listTabs: async (takeIn) => takeIn(['one']), tab: () => tab, stop, giveFocusBack: tab.load }) as never,
  );
  const [names, warn, { signal }] = [probesFor(safari), vi.fn(), new AbortController()];
  const results = [];
  for await (const result of runSelfTest({ engine: safari, names, launch, signal, warn })) results.push(result);

  expect(names.toSorted()).toEqual(Object.keys(safari.assumptions).sort());
  expect(results).toMatchObject(names.map((name) => ({ name, found: null, verdict: 'failed' })));
  expect(JSON.stringify(results)).not.toContain('/Users');
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('no room in /Users/ada'));
  expect([launch.mock.calls.length, stop.mock.calls.length]).toEqual([names.length, names.length]);
});
