import { existsSync, renameSync } from 'node:fs';
import { hasCode, messageOf, SetupError } from '../../common/errors.ts';

/** Moves a damaged store out of the way, whole, and tells the owner what follows from that. */
export function setAsideDamaged(path: string, consequence: string): void {
  const aside = moveAside(path);
  if (aside) process.stderr.write(`mcp-browser: ${path} is damaged, and was moved to ${aside}. ${consequence}\n`);
}

/** Returns the new path, unless another command moved the file first. `companions` are suffixes that move too. */
export function moveAside(path: string, label = 'damaged', companions: string[] = []): string | undefined {
  let stamp = Date.now();
  while (existsSync(`${path}.${label}-${stamp}`)) stamp++;
  const aside = `${path}.${label}-${stamp}`;
  try {
    for (const ending of companions) if (existsSync(path + ending)) renameSync(path + ending, aside + ending);
    renameSync(path, aside);
    return aside;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw new SetupError(`${path} is damaged, and could not be set aside (${messageOf(error)}); move it away.`);
  }
}
