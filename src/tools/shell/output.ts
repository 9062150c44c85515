import { toPrintableJson } from '../../common/text.ts';
import type { CallResult, ShellOutput } from '../../protocol/owner/command-line-api.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import type { CallOptions } from './command.ts';

/** A call's result as a shell gets it. */

export async function shellOutput(
  tool: string,
  result: CallResult,
  { json }: CallOptions,
  folder: DownloadsFolder,
): Promise<ShellOutput> {
  const output: ShellOutput = { lines: [], notes: [], exitCode: result.isError ? 1 : 0 };
  if (json) return { ...output, lines: [toPrintableJson({ ...result, runningAs: undefined })] };
  for (const [index, block] of result.content.entries()) {
    if (block.type === 'image') {
      const name = `${tool}.${block.mimeType.replace('image/', '')}`;
      output.lines.push(await folder.write(name, Buffer.from(block.data, 'base64')));
    } else output[index === 0 && !result.isError ? 'lines' : 'notes'].push(block.text);
  }
  return output;
}
