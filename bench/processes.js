// What Linux says of a process and all that it has started.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function familyOf(root) {
  const parents = readdirSync('/proc')
    .filter(Number)
    .map((pid) => [Number(pid), Number(/^PPid:\s+(\d+)/m.exec(read(pid, 'status'))?.[1])]);
  const family = [root];
  for (const pid of family) family.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return family;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** Proportional set size, in MB. */
export function memoryOf(root) {
  return sum(familyOf(root).map((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0))) / 1024;
}

/** How many processes there are, and how many descriptors they have open. */
export function censusOf(root) {
  const descriptors = (pid) => {
    try {
      return readdirSync(`/proc/${pid}/fd`).length;
    } catch {
      return 0;
    }
  };
  const family = familyOf(root);
  return { processes: family.length, descriptors: sum(family.map(descriptors)) };
}

function threadsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

/** In per cent of one core, over the next seconds. The scheduler counts nanoseconds, where `stat` has only ticks of 10 ms. */
export async function processorUseOf(root, seconds) {
  const timesNow = () =>
    new Map(
      familyOf(root)
        .flatMap(threadsOf)
        .map((thread) => [thread, Number(read(thread, 'schedstat').split(' ')[0])]),
    );
  const before = timesNow();
  await sleep(seconds * 1000);
  const used = sum([...timesNow()].map(([thread, time]) => Math.max(time - (before.get(thread) ?? 0), 0)));
  return (100 * used) / 1e9 / seconds;
}
