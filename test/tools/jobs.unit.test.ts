import { describe, expect, test } from 'vitest';
import { Call } from '../../src/tools/pipeline/call.ts';
import { Job, Jobs } from '../../src/tools/pipeline/jobs.ts';
import { fakeDaemon, resumeId } from '../support/fake-daemon.ts';

const step = (script) => ({ tool: 'eval_js', arguments: { script } });

describe('a call that outlasts its request', () => {
  async function unfinished(tool = 'eval_js', args = { script: 'slow()' }) {
    const daemon = await fakeDaemon({ call_wait_ms: 100 });
    daemon.page.isHeld = true;
    const answer = await daemon.call(tool, args);
    expect(answer).toMatch(/^in_progress: /);
    const resume = (signal) => daemon.call('resume', { id: resumeId(answer) }, signal);
    const outcome = () =>
      expect
        .poll(resume)
        .not.toMatch(/^in_progress: /)
        .then(() => resume());
    return { ...daemon, answer, resume, outcome };
  }

  test('keeps its id, runs once, and gives its result to every resume', async () => {
    const { answer, resume, outcome, page } = await unfinished();
    expect(resumeId(await resume())).toBe(resumeId(answer));
    page.isHeld = false;
    expect([await outcome(), await resume()]).toEqual(['result 1', 'result 1']);
    expect(page.scripts).toHaveLength(1);
  });

  test('ends when the client cancels its resume', async () => {
    const { resume, outcome, page } = await unfinished();
    const cancellation = new AbortController();
    const waiting = resume(cancellation.signal);
    cancellation.abort();
    await waiting;
    page.isHeld = false;
    expect(await outcome()).toMatch(/cancelled/);
  });

  test('says so if the page is replaced under it, and is not run in the next one', async () => {
    const { outcome, page } = await unfinished();
    page.goTo('https://shop.example/next');
    expect(await outcome()).toMatch(/^page_error: .*may have run in part/);
    expect(page.scripts).toHaveLength(1);
  });

  test('says that it may have happened if the browser ends under it', async () => {
    const { outcome, backend } = await unfinished();
    backend.crash();
    expect(await outcome()).toMatch(/^browser_unavailable: .*may or may not have happened/);
  });

  test('goes on with the next step of a batch, and repeats none', async () => {
    const { outcome, page } = await unfinished('batch', { steps: [step('first()'), step('second()')] });
    page.isHeld = false;
    await outcome();
    expect(page.scripts).toEqual([expect.stringContaining('first()'), expect.stringContaining('second()')]);
  });
});

test('resume refuses an id that it never gave', async () => {
  const { call } = await fakeDaemon();
  expect(await call('resume', { id: 'c00000000' })).toMatch(/^not_found: No call has the id "c00000000"/);
});

test('of more than 100 unfinished calls, the oldest is cancelled and forgotten', () => {
  const jobs = new Jobs();
  const all = Array.from({ length: 101 }, () => new Job(new Call({}, 'wait_for', {}), 0, () => new Promise(() => {})));
  for (const job of all) jobs.keep(job.id, job);
  expect(all.filter(({ signal }) => signal.aborted)).toEqual([all[0]]);
  expect(() => jobs.get(all[0].id)).toThrow(/No call has the id/);
  expect(jobs.get(all[1].id)).toBe(all[1]);
});
