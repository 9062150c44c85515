/** The queue and the session above it, on a clock that the tests move. */
import { setImmediate as pendingWork } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CommandQueue } from '../../src/webdriver/command-queue.ts';
import { Session } from '../../src/webdriver/session.ts';
import { runs } from '../support/properties.ts';

const SEEDED = runs(100);
/** How long one window's commands may pass those of others. */
const SLICE_MS = 150;
const LONGEST_COMMAND_MS = 60;
const TIMEOUT_MS = 5000;

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }));
afterEach(() => void vi.useRealTimers());

const handle = fc.constantFrom('a', 'b', 'c', 'd');
/** Each call sends its commands one after another to one window. The numbers are their durations. */
const calls = fc.array(
  fc.record({ handle, durations: fc.array(fc.nat(LONGEST_COMMAND_MS), { minLength: 1, maxLength: 30 }) }),
  { minLength: 1, maxLength: 8 },
);

async function runAll(given) {
  const queue = new CommandQueue();
  const log = [];
  let [queued, running] = [0, 0];
  const send = (handle, ms) => {
    const entry = { handle, order: queued++, queuedAt: performance.now() };
    const command = async () => {
      log.push({ ...entry, startedAt: performance.now(), others: running++ });
      await Promise.resolve();
      vi.advanceTimersByTime(ms);
      running--;
    };
    return queue.run(command, handle);
  };
  await Promise.all(
    given.map(async ({ handle, durations }) => {
      for (const ms of durations) await send(handle, ms);
    }),
  );
  return log;
}

test('commands run one at a time, each once, and in order within a window', async () => {
  const holds = async (given) => {
    const log = await runAll(given);
    expect(new Set(log.map(({ order }) => order)).size).toBe(given.flatMap(({ durations }) => durations).length);
    expect(log.filter(({ others }) => others > 0)).toEqual([]);
    for (const { handle } of given) {
      const orders = log.filter((entry) => entry.handle === handle).map(({ order }) => order);
      expect(orders).toEqual(orders.toSorted((a, b) => a - b));
    }
  };
  await fc.assert(fc.asyncProperty(calls, holds), SEEDED);
});

test('no command waits for more than one slice of each other call, however long that call goes on', async () => {
  const holds = async (given) => {
    const waits = (await runAll(given)).map(({ queuedAt, startedAt }) => startedAt - queuedAt);
    expect(Math.max(...waits)).toBeLessThanOrEqual((given.length - 1) * (SLICE_MS + 2 * LONGEST_COMMAND_MS));
  };
  await fc.assert(fc.asyncProperty(calls, holds), SEEDED);
});

test("a call's quick commands go together, so that the driver changes windows once", async () => {
  const log = await runAll(['a', 'b'].map((handle) => ({ handle, durations: [5, 5, 5] })));
  expect(log.map(({ handle }) => handle).join('')).toBe('aaabbb');
});

test('a command that is cancelled while it waits is never sent, and one that fails holds up no other', async () => {
  const queue = new CommandQueue();
  const cancellation = new AbortController();
  const cancelled = vi.fn();
  const outcomes = Promise.allSettled([
    queue.run(() => Promise.reject(new Error('refused')), 'a'),
    queue.run(cancelled, 'a', cancellation.signal),
    queue.run(async () => 'done', 'a'),
  ]);
  cancellation.abort();
  expect((await outcomes).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
  expect(cancelled).not.toHaveBeenCalled();
});

test('more than 500 waiting commands are refused at once', () => {
  const queue = new CommandQueue();
  for (let count = 0; count < 500; count++) void queue.run(async () => {});
  expect(() => queue.run(async () => {})).toThrow(/Too many calls are waiting/);
});

/** Sends one command for each handle through a session, to a driver that never answers in the stuck windows. */
async function sendWithStuck(handles, stuck, overlapsCommands) {
  let current = '';
  const driver = {
    switchToWindow: async (handle) => {
      current = handle;
    },
    executeScript: async () => 1,
    getAlertText: () => Promise.reject(Object.assign(new Error('none'), { name: 'no such alert' })),
  };
  const session = new Session(driver, overlapsCommands, TIMEOUT_MS);
  const started = Date.now();
  const commands = handles.map((handle) => {
    const command = { handle, sentTo: [] };
    const send = () => {
      command.sentTo.push(current);
      return stuck.includes(current) ? new Promise(() => {}) : Promise.resolve('answered');
    };
    session
      .run({ handle, frames: [] }, send)
      .catch((error) => error.fault)
      .then((outcome) => Object.assign(command, { outcome, ms: Date.now() - started }));
    return command;
  });
  while (commands.some(({ outcome }) => !outcome) && Date.now() - started < 4 * TIMEOUT_MS) {
    for (const _ of handles) await pendingWork();
    vi.advanceTimersByTime(100);
  }
  return commands;
}

const traffic = [fc.array(handle, { minLength: 1, maxLength: 10 }), fc.uniqueArray(handle, { maxLength: 3 })];

test("a stuck window's commands fail at their deadline, and the other windows' are answered well before", async () => {
  const holds = async (handles, stuck) => {
    const commands = await sendWithStuck(handles, stuck, true);
    for (const { handle, sentTo, outcome, ms } of commands) {
      if (stuck.includes(handle)) {
        expect(outcome).toBe('tab-stuck');
        expect(Math.abs(ms - TIMEOUT_MS)).toBeLessThanOrEqual(300);
      } else {
        expect({ outcome, sentTo }).toEqual({ outcome: 'answered', sentTo: [handle] });
        expect(ms).toBeLessThanOrEqual(stuck.length * 500 + 200);
      }
    }
    // Nothing piles up behind a command that has no answer.
    const sent = commands.flatMap(({ sentTo }) => sentTo).filter((each) => stuck.includes(each));
    expect(sent).toEqual([...new Set(sent)]);
  };
  await fc.assert(fc.asyncProperty(...traffic, holds), SEEDED);
});

test('a driver that takes one command at a time is sent nothing after one that hangs, and no caller waits on', async () => {
  const holds = async (handles, stuck) => {
    const commands = await sendWithStuck(handles, stuck, false);
    const hanging = commands.filter(({ sentTo }) => stuck.includes(sentTo[0]));
    expect(hanging).toHaveLength(handles.some((each) => stuck.includes(each)) ? 1 : 0);
    for (const { handle, sentTo, outcome, ms } of commands) {
      expect(outcome).toBe(sentTo[0] === handle && !stuck.includes(handle) ? 'answered' : 'browser-stuck');
      expect(ms).toBeLessThanOrEqual(TIMEOUT_MS + 300);
    }
  };
  await fc.assert(fc.asyncProperty(...traffic, holds), SEEDED);
});
