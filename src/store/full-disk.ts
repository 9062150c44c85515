import { randomBytes, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from './files.ts';

/** More than a browser frees as it ends. */
const TRIAL_BYTES = 1 << 20;

/** For a program that fails without saying why. Only a write tells of quotas, and of the blocks kept for root. */
export function isOnFullDisk(folder: string): boolean {
  const trial = join(folder, `.room-${randomUUID()}`);
  try {
    writeFileSync(trial, randomBytes(TRIAL_BYTES), { mode: 0o600 });
    return false;
  } catch (error) {
    return isDiskFull(error);
  } finally {
    try {
      rmSync(trial, { force: true });
    } catch {
      // The folder is none of ours, so nothing was written.
    }
  }
}
