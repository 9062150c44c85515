/** Checks input against a page's schema. The validator interprets it, so no code is made from what a page wrote. */
import { type Schema, Validator } from '@cfworker/json-schema';
import { messageOf } from '../../common/errors.ts';
import type { Check, SchemaCheck } from './input.ts';

const BRANCHES = ['allOf', 'anyOf', 'oneOf', 'then', 'else'];

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function under(schema: Schema, keywords: string[]): Schema[] {
  return keywords.flatMap((keyword) => schema[keyword]).filter(isSchema);
}

function namedUnder(schema: Schema, keywords: string[]): Schema[] {
  return keywords.flatMap((keyword) => Object.values(schema[keyword] ?? {})).filter(isSchema);
}

/** An object that lists no properties at all is a free-form value. */
function listsProperties(schema: Schema, root: Schema, seen = new Set<Schema>()): boolean {
  if (seen.has(schema)) return false;
  seen.add(schema);
  const path = schema.$ref?.startsWith('#') ? schema.$ref.split('/').slice(1) : undefined;
  const target = path?.reduce((owner, name) => owner?.[name], root);
  const parts = [...under(schema, BRANCHES), ...(isSchema(target) ? [target] : [])];
  return 'properties' in schema || parts.some((part) => listsProperties(part, root, seen));
}

/** `isWhole`: the schema describes a value by itself, and not as one of several branches. */
function refuseUndeclared(schema: Schema, root: Schema, isWhole: boolean): void {
  const members = [
    ...namedUnder(schema, ['properties', 'patternProperties']),
    ...under(schema, ['items', 'prefixItems', 'additionalProperties']),
  ];
  const parts = [...under(schema, BRANCHES), ...namedUnder(schema, ['$defs', 'definitions'])];
  for (const member of members) refuseUndeclared(member, root, true);
  for (const part of parts) refuseUndeclared(part, root, false);
  if (isWhole && (schema === root || listsProperties(schema, root))) schema.unevaluatedProperties ??= false;
}

function problemWith(input: unknown, schema: Schema): string | undefined {
  const { errors } = new Validator(schema, '2020-12').validate(input);
  // Errors of these keywords only lead to the one that says what is wrong.
  const inner = errors.find(({ keyword }) => !/^(properties|items|prefixItems|allOf|\$ref)$/.test(keyword));
  if (!inner) return errors[0]?.error;
  const place = `input${decodeURI(inner.instanceLocation).slice(1).replaceAll('/', '.')}`;
  const name = /^Property (".*") does not match (unevaluated|additional)/.exec(inner.error)?.[1];
  const wasRefused = errors[errors.indexOf(inner) + 1]?.keyword === 'false';
  return name && wasRefused ? `${place} has the undeclared property ${name}` : `${place}: ${inner.error}`;
}

export default function check(request: Check): SchemaCheck {
  try {
    // Without prototypes, so that "constructor" is a property like any other.
    const input = JSON.parse(request.input, (_, value) =>
      isSchema(value) ? Object.setPrototypeOf(value, null) : value,
    );
    const schema = JSON.parse(request.schema);
    if (!isSchema(schema)) return { unusable: 'it is not an object' };
    const closed = structuredClone(schema);
    refuseUndeclared(closed, closed, true);
    return { problem: problemWith(input, schema) ?? problemWith(input, closed) };
  } catch (error) {
    return { unusable: messageOf(error) };
  }
}
