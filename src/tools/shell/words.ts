/** Turns the words after `call <tool>` into the tool's arguments. No message repeats a value, which may be a password. */
import { UsageError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { catalog } from '../catalog/catalog.ts';
import { inputSchemaOf, type JsonSchema } from '../pipeline/listing.ts';
import type { Tool } from '../tool.ts';

/** Of a tool that requires nothing, these may stand bare if they are its first argument. */
const USUAL_SUBJECTS = ['selector', 'url', 'query', 'action'];

export function toolNamed(name: string): Tool {
  const tool = catalog('all').find((each) => each.name === name.replaceAll('-', '_'));
  if (!tool) throw new UsageError(`There is no tool "${clip(name, 60)}". "mcp-browser call --help" lists them.`);
  return tool;
}

/** The arguments that bare values stand for, in order. */
export function bareArgumentsOf(tool: Tool): string[] {
  const { required, properties = {} } = inputSchemaOf(tool);
  const subject = Object.keys(properties).filter((name, index) => index === 0 && USUAL_SUBJECTS.includes(name));
  return tool.bare ?? required ?? subject;
}

/** Values stay text here. The daemon reads a number, a boolean or JSON only where the schema has that type. */
export function argumentsFrom(tool: Tool, words: string[]): Record<string, unknown> {
  const schemas = new Map(Object.entries(inputSchemaOf(tool).properties ?? {}));
  const args = new Map<string, string | unknown[]>();
  const mistake = (what: string) => new UsageError(`${what} See "mcp-browser call ${tool.name} --help".`);
  const give = (name: string, value: string) => {
    const schema = schemas.get(name);
    if (schema?.type === 'array') args.set(name, [...(args.get(name) ?? []), ...itemsIn(value)]);
    else if (args.has(name)) throw mistake(`--${name} is given twice.`);
    else args.set(name, value);
  };

  const bare: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, attached] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (word === '--') bare.push(...rest.splice(0));
    else if (flag === undefined) bare.push(word);
    else {
      const name = flag.replaceAll('-', '_');
      const schema = schemas.get(name);
      if (!schema) throw mistake(`${tool.name} has no --${clip(flag, 30)}. Put -- before a value that starts with --.`);
      const value = attached ?? takeValue(schema, rest);
      if (value === undefined) throw mistake(`--${flag} needs a value.`);
      give(name, value);
    }
  }

  const open = bareArgumentsOf(tool).filter((name) => !args.has(name));
  const list = open.slice(-1).find((name) => schemas.get(name)?.type === 'array');
  for (const [index, value] of bare.entries()) {
    const name = open[index] ?? list;
    if (!name) {
      const takes = open.length === 0 ? 'no bare value' : `only ${open.join(', ')} without a name`;
      const fix =
        open.length === 0
          ? `Name it, as with --${[...schemas.keys()][0] ?? 'name'}`
          : 'Put quotes around a value with spaces';
      throw mistake(`Too many values: ${tool.name} takes ${takes}. ${fix}.`);
    }
    give(name, value);
  }
  return Object.fromEntries(args);
}

function takeValue({ type }: JsonSchema, rest: string[]): string | undefined {
  return type === 'boolean' && !/^(true|false)$/i.test(rest[0] ?? '') ? 'true' : rest.shift();
}

/** A list is given item by item, or whole as JSON. */
function itemsIn(value: string): unknown[] {
  try {
    const parsed: unknown = JSON.parse(value);
    return Array.isArray(parsed) ? parsed : [value];
  } catch {
    return [value];
  }
}
