import { UsageError } from '../common/errors.ts';
import { printable } from '../common/text.ts';
import { ensureDaemon } from '../daemon/autostart.ts';
import type { CallResult } from '../protocol/owner/command-line-api.ts';
import { SHELL_NAME } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { DownloadsFolder } from '../store/outputs/downloads-folder.ts';
import { askDaemon } from './daemon-client.ts';
import { complain, print, printJson, readInput } from './terminal.ts';

interface Options {
  json?: boolean;
  help?: boolean;
  as?: string;
}

/** `words` are all that follows the tool's name, which may hold this command's own options too. */
export async function call(name: string | undefined, given: string[], leading: Options): Promise<void> {
  const { words, options } = takeOwnOptions(given, leading);
  if (options.help) {
    const { generalHelp, helpFor } = await import('./call-help.ts');
    return print(name === undefined ? generalHelp() : helpFor(name));
  }
  if (name === undefined)
    throw new UsageError('missing required argument: the tool. "mcp-browser call --help" lists them.');
  if (options.as !== undefined && !SHELL_NAME.test(options.as))
    throw new UsageError('--as takes a name of up to 40 letters, digits, dots, dashes and underscores.');
  const request = await requestFor(name, words);
  const paths = resolvePaths();
  await ensureDaemon(paths);
  const result = await askDaemon<CallResult>(paths, 'call', { ...request, as: options.as, wantsData: options.json });
  if (result.isError) process.exitCode = 1;
  if (options.json) return printJson(result);
  for (const [index, block] of result.content.entries()) {
    if (block.type === 'image') {
      const file = `${request.tool}.${block.mimeType.replace('image/', '')}`;
      print(await new DownloadsFolder(paths.downloads, complain).write(file, Buffer.from(block.data, 'base64')));
    } else if (index === 0 && !result.isError) print(block.text);
    // Notes stay out of standard output, so that JSON can be piped on.
    else process.stderr.write(`${printable(block.text)}\n`);
  }
}

function takeOwnOptions(given: string[], leading: Options): { words: string[]; options: Options } {
  const options = { ...leading };
  const words: string[] = [];
  const rest = [...given];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') words.push(word, ...rest.splice(0));
    else if (word === '--json') options.json = true;
    else if (word === '--help' || (word === '-h' && given.length === 1)) options.help = true;
    else if (word === '--as') options.as = rest.shift() ?? '';
    else if (word.startsWith('--as=')) options.as = word.slice('--as='.length);
    else words.push(word);
  }
  return { words, options };
}

async function requestFor(name: string, words: string[]): Promise<{ tool: string; arguments: object }> {
  const tool = name.replaceAll('-', '_');
  const [first = '{}'] = words;
  if (words.length <= 1 && /^(-$|\s*\{)/.test(first))
    return { tool, arguments: parseObject(first === '-' ? await readInput() : first) };
  // Only this form needs the schemas, which take a while to load.
  const { argumentsFrom, toolNamed } = await import('./call-words.ts');
  return { tool, arguments: argumentsFrom(toolNamed(tool), words) };
}

function parseObject(json: string): object {
  try {
    const value = JSON.parse(json.trim());
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch {
    // The parser's own message would repeat the text, which may hold a password.
  }
  throw new UsageError(
    `The arguments must be one JSON object, such as '{"url": "example.com"}'. Put -- before a lone value that starts with {.`,
  );
}
