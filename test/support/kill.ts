import { expect } from 'vitest';
import type { Daemon, Home } from './daemon.ts';
import { processesOf } from './processes.ts';

/** Kills a daemon and all that it started, as a power cut would. */
export async function killAll(home: Home, { daemon }: { daemon: Daemon }): Promise<void> {
  daemon.program.child.kill('SIGKILL');
  const killRest = () =>
    processesOf(home).filter(({ pid, name }) => {
      try {
        // Xvfb leaves its socket behind unless it ends by itself.
        return process.kill(pid, name === 'Xvfb' ? 'SIGTERM' : 'SIGKILL');
      } catch {
        return false;
      }
    });
  await expect.poll(killRest).toEqual([]);
}
