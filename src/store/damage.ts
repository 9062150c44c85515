import { renameSync } from 'node:fs';
import { hasCode, messageOf, SetupError } from '../common/errors.ts';

/** Moves a damaged store out of the way, whole, and tells the owner what follows from that. */
export function setAside(path: string, consequence: string): void {
  const aside = `${path}.damaged-${Date.now()}`;
  try {
    renameSync(path, aside);
  } catch (error) {
    // Another command has just done it.
    if (hasCode(error, 'ENOENT')) return;
    throw new SetupError(`${path} is damaged, and could not be set aside (${messageOf(error)}); move it away.`);
  }
  process.stderr.write(`mcp-browser: ${path} is damaged, and was moved to ${aside}. ${consequence}\n`);
}
