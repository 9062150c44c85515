import { expect, test } from 'vitest';
import { runBatch } from '../../src/tools/pipeline/batch.ts';
import { Call } from '../../src/tools/pipeline/call.ts';
import type { Outcome } from '../../src/tools/pipeline/outcome.ts';

const agent = { name: 'test', isConnected: () => true };
const done = (text: string): Outcome => ({ code: 'ok', texts: [text] });
const missing: Outcome = { code: 'not_found', texts: ['not_found: Nothing matches #pay.\nThe nearest is e4.'] };

async function answerTo(outcomes: Outcome[]): Promise<string> {
  const steps = {
    job: { call: {} },
    prepare: (tool, outcome) => ({ call: new Call(agent, tool, {}), outcome }),
    run: async ({ outcome }) => outcome,
  };
  return (
    await runBatch(
      steps,
      outcomes.map((outcome) => ({ tool: 'step', arguments: outcome })),
    )
  ).texts.join();
}

test('a failed batch has the error in its first line, and then each step in order', async () => {
  expect((await answerTo([done('filled'), missing, done('never run')])).split('\n')).toEqual([
    expect.stringMatching(/^not_found: The batch stopped at step 2 of 3 .*: not_found: Nothing matches #pay\.$/),
    '1. step: filled',
    '2. step: not_found: Nothing matches #pay.',
    'The nearest is e4.',
  ]);
});

test('a failed batch cuts its long results, and says so, but keeps the short ones and the error', async () => {
  const answer = await answerTo([done('a'.repeat(30_000)), done('clicked'), done('b'.repeat(30_000)), missing]);
  expect(answer.length).toBeLessThanOrEqual(10_000);
  expect(answer).toMatch(/a{4000}… \[cut.*\n2\. step: clicked\n3\. step: b{4000,}… \[cut.*\n.*\nThe nearest is e4\.$/);
});

test('the longest batch with the longest error still names every step', async () => {
  const long = 'x'.repeat(50_000);
  const answer = await answerTo([...Array(24).fill(done(long)), { code: 'page_error', texts: [long] }]);
  expect(answer.length).toBeLessThanOrEqual(10_000);
  expect(answer.match(/^\d+\. step: x{100}/gm)).toHaveLength(25);
});

test('a batch that succeeds keeps its long results', async () => {
  expect(await answerTo([done('a'.repeat(30_000))])).toBe(`1. step: ${'a'.repeat(30_000)}`);
});
