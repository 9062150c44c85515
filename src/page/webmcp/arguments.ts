/** Reads what a page passes to the API, with the errors that the draft gives. */
import { parseUrl } from '../../common/address.ts';
import { HINTS, TOOL_NAME, type ToolDefinition } from '../../protocol/page/tools.ts';
import { isObject, parseJson, serialize } from './offered-tool.ts';

export type Callback = (input: object, client: object) => unknown;

const Exception = DOMException;
const LOOPBACK = /^(\[::1\]|127(\.\d+){3}|(.+\.)?localhost\.?)$/;

export function domError(name: string, message: string): DOMException {
  return new Exception(message, name);
}

export function optionsIn(value: unknown): Record<string, unknown> {
  if (value === undefined || value === null) return {};
  if (!isObject(value)) throw new TypeError('Expected an object.');
  return value;
}

export function signalIn({ signal }: Record<string, unknown>): AbortSignal | undefined {
  // Throws a TypeError for anything but a signal, and takes one from another frame too.
  if (signal !== undefined) Reflect.get(AbortSignal.prototype, 'aborted', signal);
  return signal as AbortSignal | undefined;
}

export function originsIn(value: unknown): string[] {
  if (value === undefined) return [];
  if (!isObject(value) || !(Symbol.iterator in value)) throw new TypeError('Expected a list of origins.');
  return [...(value as Iterable<unknown>)].map((each) => {
    const url = parseUrl(parseUrl(`${each}`)?.origin ?? '');
    if (url && (/^(https|wss):/.test(url.protocol) || LOOPBACK.test(url.hostname))) return url.origin;
    throw domError('SecurityError', `${each} is not a secure origin.`);
  });
}

/** The definition is a copy, so that changing the page's object afterwards changes no tool. */
export function toolIn(value: unknown): { definition: ToolDefinition; execute: Callback } {
  const { name, title = '', description, execute, inputSchema, outputSchema, annotations } = optionsIn(value);
  if (name === undefined || description === undefined || typeof execute !== 'function') {
    throw new TypeError('A tool needs a name, a description and an execute function.');
  }
  if ([inputSchema, outputSchema].some((schema) => schema !== undefined && !isObject(schema))) {
    throw new TypeError('A schema must be an object.');
  }
  const texts = { name: `${name}`, title: `${title}`, description: `${description}` };
  const hints = hintsIn(annotations);
  if (!TOOL_NAME.test(texts.name)) {
    throw domError('InvalidStateError', 'A tool name is 1 to 128 ASCII letters, digits, "_", "-" or ".".');
  }
  if (!texts.description) throw domError('InvalidStateError', 'A tool needs a description that is not empty.');
  return {
    definition: {
      ...texts,
      inputSchema: jsonCopy(inputSchema),
      outputSchema: jsonCopy(outputSchema),
      annotations: hints,
    },
    execute: execute as Callback,
  };
}

export function hintsIn(annotations: unknown): ToolDefinition['annotations'] {
  if (annotations === undefined) return undefined;
  const given = optionsIn(annotations);
  return Object.fromEntries(HINTS.map((hint) => [hint, Boolean(given[hint])]));
}

export function jsonCopy(value: unknown): unknown {
  return value === undefined ? undefined : parseJson(serialize(value));
}
