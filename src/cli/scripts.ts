/** `run`, and the `scripts` commands. */

import { statSync } from 'node:fs';
import { SetupError, UsageError } from '../common/errors.ts';
import { clip, collapse } from '../common/text.ts';
import { ensureDaemon } from '../daemon/autostart.ts';
import type { CallResult } from '../protocol/owner/command-line-api.ts';
import { readText } from '../store/disk/files.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { DownloadsFolder } from '../store/outputs/downloads-folder.ts';
import { SavedScripts } from '../store/outputs/saved-scripts.ts';
import { expandHome } from '../system/home.ts';
import type { CallOptions } from '../tools/shell/command.ts';
import { takeOwnOptions } from '../tools/shell/command.ts';
import { shellOutput } from '../tools/shell/output.ts';
import { askDaemon } from './daemon-client.ts';
import { emit } from './emit.ts';
import { complain, print, printJson } from './terminal.ts';

const MAX_FILE_BYTES = 1_000_000;
const store = () => new SavedScripts(resolvePaths().scripts);

export async function run(target: string, given: string[], leading: CallOptions): Promise<void> {
  const { words, options } = takeOwnOptions(given, leading);
  const { 'save-as': filename, ...args } = argumentsIn(words);
  const paths = resolvePaths();
  const script = { ...sourceOf(target), arguments: args, filename };
  await ensureDaemon(paths);
  const ask = (tool: string, args: object) =>
    askDaemon<CallResult>(paths, 'call', { tool, arguments: args, as: options.as, wantsData: options.json });
  let result = await ask('run_script', script);
  while (result.runningAs) result = await ask('resume', { id: result.runningAs });
  emit(await shellOutput('run_script', result, options, new DownloadsFolder(paths.downloads, complain)));
}

function sourceOf(target: string): { script: string } | { name: string } {
  const path = expandHome(target);
  const stat = statSync(path, { throwIfNoEntry: false });
  if (stat?.isFile() && stat.size > MAX_FILE_BYTES) throw new UsageError(`${target} is over 1 MB, and so no script.`);
  // The line stays, empty, so that errors give the right numbers.
  if (stat?.isFile()) return { script: (readText(path) ?? '').replace(/^#!.*/, '') };
  if (store().has(target)) return { name: target };
  throw new UsageError(
    `There is no file or saved script "${clip(target, 200)}"; "mcp-browser scripts list" shows those that are saved.`,
  );
}

/** Values stay text, and a name with no value is `true`. */
function argumentsIn(words: string[]): Record<string, string | true> {
  const args = new Map<string, string | true>();
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, attached] = /^--([\w][\w-]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined)
      throw new UsageError(
        'Each value needs a name before it, as in --month 2030-01. Put quotes around one with spaces.',
      );
    if (args.has(name)) throw new UsageError(`--${clip(name, 40)} is given twice.`);
    args.set(name, attached ?? (rest[0]?.startsWith('--') ? true : (rest.shift() ?? true)));
  }
  return Object.fromEntries(args);
}

export function list(options: { json?: boolean }): void {
  const scripts = store()
    .all()
    .map(({ name, description, sites }) => ({ name, description, sites }));
  if (options.json) printJson(scripts);
  else
    print(
      scripts
        .map(({ name, description, sites }) => `${name}  ${sites.join(', ')}  ${collapse(description)}`)
        .join('\n') || 'No scripts are saved.',
    );
}

export function show(name: string): void {
  print(store().named(known(name)).script);
}

export function remove(name: string): void {
  store().remove(known(name));
  print(`The script ${name} is removed.`);
}

function known(name: string): string {
  if (store().has(name)) return name;
  throw new SetupError(`No script is saved as "${clip(name, 60)}"; "mcp-browser scripts list" shows those that are.`);
}
