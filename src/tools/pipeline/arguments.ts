import type { z } from 'zod';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Tool } from '../tool.ts';
import { inputSchemaOf, type JsonSchema } from './listing.ts';

export type Arguments = Record<string, unknown>;

export function parseArguments(tool: Tool, given: unknown): Arguments {
  const schema = inputSchemaOf(tool);
  const result = tool.schema.safeParse(withoutEmpty(tool.name, coerce(given ?? {}, schema), schema), {
    reportInput: true,
  });
  if (result.success) {
    tool.check?.(result.data);
    return result.data;
  }
  const problems = result.error.issues.slice(0, 3).map(describeIssue).join('; ');
  const names = Object.keys(schema.properties ?? {}).map((name) =>
    schema.required?.includes(name) ? `${name} (required)` : name,
  );
  throw new ToolError('invalid_argument', `${problems}. ${tool.name} takes ${names.join(', ') || 'no arguments'}.`);
}

/** The optional arguments for which an empty text means something. */
const MAY_BE_EMPTY =
  /^(fill|fill_form|wait_for|storage)\.value$|^(type_text\.text|dialog\.prompt_text|emulate\.user_agent|mock\.body)$/;

/** Some models send every optional argument, empty. */
function withoutEmpty(tool: string, value: unknown, schema: JsonSchema | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutEmpty(tool, item, schema?.items));
  if (typeof value !== 'object' || value === null || !schema?.properties) return value;
  const { secret, selector, op } = value as Arguments;
  // Beside these, not even an empty value is meant.
  const hasRival = Boolean(secret) || (tool === 'wait_for' && !selector) || (tool === 'storage' && op !== 'set');
  const isMeant = ([name, member]: [string, unknown]) =>
    member !== '' ||
    schema.required?.includes(name) ||
    !schema.properties?.[name] ||
    (MAY_BE_EMPTY.test(`${tool}.${name}`) && !hasRival);
  const members = Object.entries(value).filter(isMeant);
  return Object.fromEntries(
    members.map(([name, member]) => [name, withoutEmpty(tool, member, schema.properties?.[name])]),
  );
}

/** Models send "5" for 5, "true" for true and null for nothing. What they mean is plain. */
function coerce(value: unknown, schema: JsonSchema | undefined): unknown {
  const type = schema?.type;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (typeof value === 'string' && value !== '' && type) return coerceText(value, schema);
  if (Array.isArray(value)) return value.map((item) => coerce(item, schema?.items));
  if (typeof value !== 'object' || value === null || !schema?.properties) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([name, member]) => [
      name,
      name === 'value' && Array.isArray(member) ? JSON.stringify(member) : coerce(member, schema.properties?.[name]),
    ]),
  );
}

function coerceText(text: string, schema: JsonSchema): unknown {
  try {
    const parsed = JSON.parse(schema.type === 'boolean' ? text.toLowerCase() : text);
    return typeof parsed === 'string' ? text : coerce(parsed, schema);
  } catch {
    return schema.items?.type === 'string' ? [text] : text;
  }
}

/** Never repeats a value, which could be a password. */
function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.join('.') || 'the arguments';
  if (issue.code === 'unrecognized_keys')
    return `unknown argument ${clip(issue.keys.map((key) => [...issue.path, key].join('.')).join(', '), 100)}`;
  if (issue.input === undefined) return `${name} is missing`;
  if (issue.code === 'invalid_value') return `${name} must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type')
    return `${name} must be of type ${issue.expected === 'int' ? 'integer' : issue.expected}`;
  return issue.code === 'custom' ? `${name} ${issue.message}` : `${name} is ${issue.message.replace(/^Too/, 'too')}`;
}
