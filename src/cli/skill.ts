import { UsageError } from '../common/errors.ts';
import { skillsFolderOf } from '../registrar/clients.ts';
import { SEALED_SKILL, SkillFile } from '../registrar/skill-file.ts';
import { chooseClients } from './register.ts';
import { print } from './terminal.ts';

const OUTCOMES = {
  written: 'Wrote',
  current: 'Already up to date:',
  removed: 'Removed',
  absent: 'There is no',
};

export function install(names: string[], options: { print?: boolean }): void {
  if (options.print) print(SEALED_SKILL.trimEnd());
  else if (names.length === 0) throw new UsageError('Name a client, such as claude or codex, or use --print.');
  else for (const file of filesOf(names)) report(file, file.install());
}

export function uninstall(names: string[]): void {
  for (const file of filesOf(names)) report(file, file.uninstall());
}

function filesOf(names: string[]): SkillFile[] {
  const folders = chooseClients(names, {}, (client) => skillsFolderOf(client) !== undefined).map((client) => {
    const folder = skillsFolderOf(client);
    if (!folder) throw new UsageError(`${client.name} has no shell; use "mcp-browser register ${client.name}".`);
    return folder;
  });
  return [...new Set(folders)].map((folder) => new SkillFile(folder));
}

function report({ path }: SkillFile, outcome: keyof typeof OUTCOMES | 'edited'): void {
  print(
    outcome === 'edited'
      ? `Left ${path} alone, because it has been edited. Delete it yourself if you no longer want your version.`
      : `${OUTCOMES[outcome]} ${path}`,
  );
}
