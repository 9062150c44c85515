import { ensureDaemon } from '../daemon/autostart.ts';
import type { CallResult } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { DownloadsFolder } from '../store/outputs/downloads-folder.ts';
import { readCommand } from '../tools/shell/command.ts';
import { shellOutput } from '../tools/shell/output.ts';
import { askDaemon } from './daemon-client.ts';
import { emit } from './emit.ts';
import { complain, print, readInput } from './terminal.ts';

/** `call`, where the quick entry has not answered it. */

export async function call(words: string[]): Promise<void> {
  const command = await readCommand(words, readInput);
  if ('help' in command) return print(command.help);
  const { options, ...request } = command;
  const paths = resolvePaths();
  await ensureDaemon(paths);
  const result = await askDaemon<CallResult>(paths, 'call', { ...request, as: options.as, wantsData: options.json });
  emit(await shellOutput(request.tool, result, options, new DownloadsFolder(paths.downloads, complain)));
}
