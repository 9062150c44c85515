import type { z } from 'zod';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Tool } from '../tool.ts';
import { inputSchemaOf, type JsonSchema } from './listing.ts';

export type Arguments = Record<string, unknown>;

export function parseArguments(tool: Tool, given: unknown): Arguments {
  const schema = inputSchemaOf(tool);
  const result = tool.schema.safeParse(coerce(given ?? {}, schema), { reportInput: true });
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

/** Models send "5" for 5, "true" for true and null for nothing. What they mean is plain. */
function coerce(value: unknown, schema: JsonSchema | undefined): unknown {
  const type = schema?.type;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (typeof value === 'string' && type) return coerceText(value, schema);
  if (Array.isArray(value)) return value.map((item) => coerce(item, schema?.items));
  if (typeof value !== 'object' || value === null || !schema?.properties) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.map(([name, member]) => [name, coerce(member, schema.properties?.[name])]));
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
