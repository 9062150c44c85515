/**
 * Timers and frames that also run in a hidden window, where WebKit draws no frames and Safari runs timers once a second.
 * Each one is asked of the browser as usual. In a hidden window the daemon's calls run those that are overdue, so a
 * page gets on while an agent works in it, and rests otherwise.
 */
import { TURN_MS } from '../common/times.ts';
import { listen, now, postToPort } from './natives.ts';

const FRAME_MS = 16;
const MAX_WAITING = 10_000;

const native = {
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestFrame: window.requestAnimationFrame.bind(window),
};
const { port1, port2 } = new MessageChannel();
/** By their message's number, since a message is lost if its page is put away for the way back meanwhile. */
const afterMessage = new Map<number, () => void>();
let sentMessages = 0;
listen(port1, 'message', (event) => {
  for (const [number, resolve] of afterMessage) {
    if (number > (event as MessageEvent<number>).data) break;
    afterMessage.delete(number);
    resolve();
  }
});
port1.start();

const timers = new Map<() => void, number>();
const frames = new Set<(time: number) => void>();
const frameSteps: { before: (() => void)[]; after: (() => void)[] } = { before: [], after: [] };
let lastFrameAt = 0;

/** A task of its own, which no window's state delays. */
export function nextMessage(): Promise<void> {
  return new Promise((resolve) => {
    afterMessage.set(++sentMessages, resolve);
    postToPort.call(port2, sentMessages);
  });
}

/** Runs `run` after `ms` if the window is hidden then. Gives the function that withdraws it. */
export function runIfOverdue(run: () => void, ms: number): () => void {
  if (timers.size < MAX_WAITING) timers.set(run, now() + ms);
  return () => timers.delete(run);
}

/** As `runIfOverdue`, for the next frame. */
export function runInHiddenFrame(run: (time: number) => void): () => void {
  if (frames.size < MAX_WAITING) frames.add(run);
  return () => frames.delete(run);
}

/** Adds something that the browser does in each frame, before or after the page's callbacks. */
export function addHiddenFrameStep(when: keyof typeof frameSteps, step: () => void): void {
  frameSteps[when].push(step);
}

export function setOwnTimeout(callback: () => void, ms = 0): void {
  const run = () => {
    native.clearTimeout(id);
    withdraw();
    callback();
  };
  const id = native.setTimeout(run, ms);
  const withdraw = runIfOverdue(run, ms);
}

/** Runs only in a frame that the browser really draws. */
export function requestRealFrame(callback: () => void): void {
  native.requestFrame(callback);
}

/** An unloading page gets no frames, so a timer stands behind it. */
export function nextFrame(): Promise<void> {
  if (document.hidden) return nextMessage().then(runFrame);
  return new Promise((resolve) => {
    native.requestFrame(() => resolve());
    setOwnTimeout(resolve, 300);
  });
}

export const sleep = (ms: number) => new Promise<void>((resolve) => setOwnTimeout(resolve, ms));
export const nextTask = () => sleep(0);

/** Keeps a hidden page's time going until `answer` has settled, and once more afterwards. */
export async function keepTimeDuring(answer: Promise<unknown>): Promise<void> {
  let isPending = true;
  const settle = () => {
    isPending = false;
  };
  answer.then(settle, settle);
  while (isPending && document.hidden) {
    await nextMessage();
    const due = [...timers].filter(([, at]) => at <= now()).sort(([, a], [, b]) => a - b);
    for (const [run] of due) if (timers.delete(run)) await runAsTask(run);
    if (now() - lastFrameAt >= FRAME_MS) await runFrame();
  }
}

async function runFrame(): Promise<void> {
  const time = now();
  lastFrameAt = time;
  for (const step of frameSteps.before) step();
  for (const run of [...frames]) if (frames.delete(run)) await runAsTask(() => run(time));
  for (const step of frameSteps.after) step();
}

function runAsTask(run: () => void): Promise<void> {
  reportingErrors(run);
  return nextMessage();
}

/** As for a callback that the browser runs: the page hears of its error, and others still run. */
export function reportingErrors(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}

/** Resolves after all that the browser had to say to this page so far. Whether it can undo is known only to the browser. */
export function askBrowser(): Promise<void> {
  if (!(document instanceof XMLDocument)) document.queryCommandEnabled('undo');
  return nextMessage();
}

export async function passTurns(count: number, isOver?: () => boolean): Promise<void> {
  for (let turn = 0; turn < count && !isOver?.(); turn++) await sleep(TURN_MS).then(askBrowser);
}
