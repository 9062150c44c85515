import { UsageError } from '../../common/errors.ts';
import { SHELL_NAME } from '../../protocol/owner/command-line-api.ts';
import { generalHelp, helpFor } from './help.ts';
import { argumentsFrom, toolNamed } from './words.ts';

/** Reads what follows `mcp-browser call`. The daemon does it if it runs, since the schemas take a while to load. */

export interface CallOptions {
  json?: boolean;
  help?: boolean;
  as?: string;
}

export type CallCommand = { help: string } | { tool: string; arguments: object; options: CallOptions };

export async function readCommand(given: string[], readInput: () => Promise<string>): Promise<CallCommand> {
  const {
    words: [name, ...words],
    options,
  } = takeOwnOptions(given, {});
  if (options.help) return { help: name === undefined ? generalHelp() : helpFor(name) };
  if (name === undefined)
    throw new UsageError('missing required argument: the tool. "mcp-browser call --help" lists them.');
  const tool = name.replaceAll('-', '_');
  const [first = '{}'] = words;
  const isJson = words.length <= 1 && /^(-$|\s*\{)/.test(first);
  const args = isJson ? parseObject(first === '-' ? await readInput() : first) : argumentsFrom(toolNamed(tool), words);
  return { tool, arguments: args, options };
}

export function takeOwnOptions(given: string[], leading: CallOptions): { words: string[]; options: CallOptions } {
  const options = { ...leading };
  const words: string[] = [];
  const rest = [...given];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') words.push(word, ...rest.splice(0));
    else if (word === '--json') options.json = true;
    else if (word === '--help' || (word === '-h' && given.length <= 2)) options.help = true;
    else if (word === '--as') options.as = rest.shift() ?? '';
    else if (word.startsWith('--as=')) options.as = word.slice('--as='.length);
    else words.push(word);
  }
  if (options.as !== undefined && !SHELL_NAME.test(options.as))
    throw new UsageError('--as takes a name of up to 40 letters, digits, dots, dashes and underscores.');
  return { words, options };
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
