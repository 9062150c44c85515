import { spawnSync } from 'node:child_process';
import { SetupError } from '../common/errors.ts';
import { findProgram } from '../system/child-program.ts';

const COMMAND_WAIT_MS = 30_000;

/** What the service runs. */
interface ServiceCommand {
  command: string[];
  env: Record<string, string>;
  /** Takes what the daemon prints, where the manager has no journal. */
  output: string;
}

export interface ServiceManager {
  file(): string;
  render(job: ServiceCommand): string;
  /** Starts the service from its file, in place of one that is running. */
  load(): Promise<void>;
  unload(): Promise<void>;
  /** Call after the file has been removed. */
  forget?(): void;
  isLoaded(): boolean;
}

/** Runs the manager's own program, with no shell. */
export function runManager(program: string, args: string[]): { status: number | null; complaint: string } {
  const path = findProgram(program);
  if (!path)
    throw new SetupError(`There is no ${program} on this system; "service install --print" shows what would be run.`);
  const { status, stderr, error } = spawnSync(path, args, { encoding: 'utf8', timeout: COMMAND_WAIT_MS });
  return { status, complaint: error?.message ?? stderr.trim().split('\n')[0] ?? '' };
}
