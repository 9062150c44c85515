import { randomBytes, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from './files.ts';

/** The size of the trial write: more than a browser frees as it exits. */
const TRIAL_BYTES = 1 << 20;

/** Explains a program that fails silently. Only a trial write reveals quotas, and the blocks kept for root. */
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
      // The folder is out of our reach, so nothing was written.
    }
  }
}
