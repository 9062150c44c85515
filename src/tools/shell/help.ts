import { FAMILIES } from '../catalog/catalog.ts';
import { inputSchemaOf, type JsonSchema } from '../pipeline/listing.ts';
import { bareArgumentsOf, toolNamed } from './words.ts';

const USAGE = `Usage: mcp-browser call <tool> [value...] [--name value]

Calls one tool. The current tab carries over to the next call. If no daemon runs, one is started.
In place of values, give one JSON object, or - to read that from standard input.

  --as <name>  keep a current tab of your own, for shells that work side by side
  --json       print the whole result as JSON

"mcp-browser call <tool> --help" describes a tool. The tools are:`;

export function generalHelp(): string {
  const families = Object.entries(FAMILIES).map(
    ([family, tools]) => `  ${family}: ${tools.map(({ name }) => name).join(', ')}`,
  );
  return [USAGE, ...families].join('\n');
}

export function helpFor(name: string): string {
  const tool = toolNamed(name);
  const { properties = {}, required = [] } = inputSchemaOf(tool);
  const bare = bareArgumentsOf(tool).map((each) => (required.includes(each) ? `<${each}>` : `[${each}]`));
  const flags = Object.entries(properties).map(([flag, schema]) => {
    const facts = [
      required.includes(flag) && 'required',
      schema.description,
      schema.type === 'array' && 'repeat it, or give a JSON list',
      schema.default !== undefined && `default: ${schema.default}`,
    ];
    const usage = schema.type === 'boolean' ? `--${flag} [true|false]` : `--${flag} <${placeholderFor(schema)}>`;
    return `  ${usage.padEnd(28)}  ${facts.filter(Boolean).join('; ')}`.trimEnd();
  });
  const usage = ['Usage: mcp-browser call', tool.name, ...bare, ...(flags.length > 0 ? ['[--name value]'] : [])];
  return [usage.join(' '), tool.description, flags.join('\n'), `Result: ${tool.result}`].filter(Boolean).join('\n\n');
}

function placeholderFor({ type, enum: values, items, properties }: JsonSchema): string {
  if (items) return placeholderFor(items);
  if (properties) return `JSON {${Object.keys(properties).join(', ')}}`;
  return values?.join('|') ?? (type === 'string' ? 'text' : type === 'object' ? 'JSON' : (type ?? 'value'));
}
