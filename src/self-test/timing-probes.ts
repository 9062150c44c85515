/** Animation frames and timers, in a window that is shown and one that is hidden. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Probes } from './probe.ts';
import type { ProbePage } from './probe-page.ts';
import { NotTried, type Trial } from './trial.ts';
import { openHidden, openVisible } from './window-states.ts';

/** A browser takes a moment to slow a page down, and spares a timer's first few runs. */
const SETTLE_MS = 1500;
const COUNT_MS = 3000;
const MAX_SLOWED_TICKS = 6;
const COUNT_FRAMES = 'var ticks = 0; requestAnimationFrame(function tick() { ticks++; requestAnimationFrame(tick); })';
const COUNT_TIMERS = 'var ticks = 0; setInterval(() => ticks++, 20)';

async function ticksWhileHidden(trial: Trial, page: ProbePage, counter: string): Promise<number> {
  await page.run(counter);
  const ticksAfter = async (ms: number) => {
    await sleep(ms, undefined, { signal: trial.setting.signal });
    if (!(await page.run('document.hidden'))) throw new NotTried('the window did not stay hidden');
    return page.run<number>('ticks');
  };
  const before = await ticksAfter(SETTLE_MS);
  return (await ticksAfter(COUNT_MS)) - before;
}

export const timingProbes = {
  animationFrames: {
    title: 'Shown: animation frames',
    async run(trial) {
      const page = await openVisible(trial);
      await page.run(COUNT_FRAMES);
      return (await trial.soonIn(page, 'ticks > 2')) ? 'run' : 'stop';
    },
  },
  animationFramesHidden: {
    title: 'Hidden: animation frames',
    run: async (trial) => ((await ticksWhileHidden(trial, await openHidden(trial), COUNT_FRAMES)) > 0 ? 'run' : 'stop'),
  },
  timersHidden: {
    title: 'Hidden: timers',
    async run(trial) {
      const ticks = await ticksWhileHidden(trial, await openHidden(trial), COUNT_TIMERS);
      if (ticks === 0) return 'stop';
      return ticks <= MAX_SLOWED_TICKS ? 'about once a second' : 'at full speed';
    },
  },
} satisfies Partial<Probes>;
