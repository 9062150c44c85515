import { UsageError } from '../common/errors.ts';
import { printable } from '../common/text.ts';
import type { CallResult } from '../protocol/owner/command-line-api.ts';
import { DownloadsFolder } from '../store/downloads-folder.ts';
import { resolvePaths } from '../store/paths.ts';
import { askDaemon } from './daemon-client.ts';
import { complain, print, printJson, readInput } from './terminal.ts';

export async function call(tool: string, json: string | undefined, options: { json?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const args = parseObject(json === '-' ? await readInput() : (json ?? '{}'));
  const result = await askDaemon<CallResult>(paths, 'call', { tool, arguments: args });
  if (result.isError) process.exitCode = 1;
  if (options.json) return printJson(result);
  for (const [index, block] of result.content.entries()) {
    if (block.type === 'image') {
      const name = `${tool}.${block.mimeType.replace('image/', '')}`;
      print(await new DownloadsFolder(paths.downloads, complain).write(name, Buffer.from(block.data, 'base64')));
    } else if (index === 0 && !result.isError) print(block.text);
    // Notes stay out of standard output, so that JSON can be piped on.
    else process.stderr.write(`${printable(block.text)}\n`);
  }
}

function parseObject(json: string): object {
  try {
    const value = JSON.parse(json.trim());
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch {
    // The parser's own message would repeat the text, which may hold a password.
  }
  throw new UsageError(`The arguments must be one JSON object, such as '{"url": "example.com"}'.`);
}
