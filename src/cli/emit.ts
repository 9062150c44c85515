import { printable } from '../common/text.ts';
import type { ShellOutput } from '../protocol/owner/command-line-api.ts';

/** Text from pages passes through here, and must not steer the terminal. */
export function emit({ lines, notes, exitCode }: ShellOutput): void {
  for (const line of lines) process.stdout.write(`${printable(line)}\n`);
  for (const note of notes) process.stderr.write(`${printable(note)}\n`);
  if (exitCode !== 0) process.exitCode = exitCode;
}
