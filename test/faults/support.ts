import { expect } from 'vitest';
import type { Agent } from '../support/agent.ts';
import type { Home } from '../support/daemon.ts';
import { hasOwnWindow } from '../support/engine.ts';
import { processesOf } from '../support/processes.ts';

/** By their names in /proc, which are cut at 15 characters. */
export const PARTS = {
  driver: 'WebKitWebDriver',
  browser: hasOwnWindow ? 'gjs' : 'MiniBrowser',
  'web process': 'WebKitWebProces',
  Xvfb: 'Xvfb',
};

export function pidsOf(home: Home, name?: string): number[] {
  return processesOf(home).flatMap((each) => (name === undefined || each.name === name ? each.pid : []));
}

/** Kills every process of that name which the home's daemon started, and waits until they are gone. */
export async function kill(home: Home, name: string): Promise<void> {
  const pids = pidsOf(home, name);
  expect(pids).not.toEqual([]);
  for (const pid of pids) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It went with one that was killed before it.
    }
  }
  await expect.poll(() => pidsOf(home).filter((pid) => pids.includes(pid))).toEqual([]);
}

export async function openTab(agent: Agent, url?: string): Promise<string> {
  return (await agent.call('new_tab', { url })).split('\n')[0] ?? '';
}

export async function tabIds(agent: Agent): Promise<string[]> {
  return (await agent.json('list_tabs')).map(({ id }: { id: string }) => id);
}
