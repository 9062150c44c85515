/** A SKILL.md ends with a digest of the rest, by which any release knows a file that nobody has edited. */
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../store/disk/files.ts';
import { ENTRY_NAME } from './clients.ts';
import { SKILL_TEXT } from './skill-text.ts';

const SEAL = /<!-- mcp-browser skill v1 (\w+) -->\s*$/;

export const SEALED_SKILL = `${SKILL_TEXT}\n<!-- mcp-browser skill v1 ${digestOf(SKILL_TEXT)} -->\n`;

export class SkillFile {
  readonly path: string;

  constructor(skillsFolder: string) {
    this.path = join(skillsFolder, ENTRY_NAME, 'SKILL.md');
  }

  install(): 'written' | 'current' | 'edited' {
    const text = readText(this.path);
    if (text === SEALED_SKILL) return 'current';
    if (text?.trim() && isEdited(text)) return 'edited';
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(this.path, SEALED_SKILL);
    return 'written';
  }

  uninstall(): 'removed' | 'absent' | 'edited' {
    const text = readText(this.path);
    if (text === undefined) return 'absent';
    if (isEdited(text)) return 'edited';
    rmSync(this.path);
    if (readdirSync(dirname(this.path)).length === 0) rmdirSync(dirname(this.path));
    return 'removed';
  }
}

function isEdited(text: string): boolean {
  return SEAL.exec(text)?.[1] !== digestOf(text.replace(SEAL, ''));
}

/** Other line ends, as git may give a file, are no edit. */
function digestOf(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, 12);
}
