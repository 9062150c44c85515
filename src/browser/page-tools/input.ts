/** The input of a page tool: whether it fits, and which of it is secret. */
import { ToolError } from '../../common/errors.ts';
import { looksLikeCredential } from '../../common/redact.ts';
import { clip, collapse, printable } from '../../common/text.ts';
import type { ToolDefinition } from '../../protocol/page/tools.ts';
import { WorkerThread } from '../../system/thread.ts';
import type { CallScope } from '../core/call-scope.ts';

const MAX_INPUT_CHARS = 100_000;
const MAX_DEPTH = 32;
const CHECK_MS = 3000;

/** Both as JSON text. */
export interface Check {
  schema: string;
  input: string;
}

export type SchemaCheck = { problem: string | undefined } | { unusable: string };

const thread = new WorkerThread<Check, SchemaCheck>('schema-worker', { ms: CHECK_MS, heapMb: 128 });

const oneLine = (text: string) => printable(clip(collapse(text), 300)).replace(/\.$/, '');

export async function checkInput(
  { name, inputSchema }: ToolDefinition,
  value: object,
  scope: CallScope,
): Promise<void> {
  noteSecrets(value, inputSchema, scope, 0);
  const input = JSON.stringify(value);
  if (input.length > MAX_INPUT_CHARS) {
    throw new ToolError('invalid_argument', `input is over ${MAX_INPUT_CHARS} characters of JSON. Send less.`);
  }
  const verdict = await thread.ask({ schema: JSON.stringify(inputSchema ?? {}), input }, scope.signal);
  scope.signal.throwIfAborted();
  const instead = "Nothing ran. Use the page's own controls instead.";
  if (!verdict) {
    throw new ToolError('page_error', `The schema of ${name} took over ${CHECK_MS} ms to check this input. ${instead}`);
  }
  if ('unusable' in verdict) {
    throw new ToolError('page_error', `The schema of ${name} is broken (${oneLine(verdict.unusable)}). ${instead}`);
  }
  if (verdict.problem) {
    throw new ToolError(
      'invalid_argument',
      `${oneLine(verdict.problem)}. Nothing ran. For the schema, call list_page_tools with name "${name}".`,
    );
  }
}

interface Described {
  format?: unknown;
  items?: unknown;
  properties?: Record<string, unknown>;
}

/** The log shows only the texts that are declared harmless here. A password is masked in results too. */
function noteSecrets(value: unknown, schema: unknown, scope: CallScope, depth: number, path: string[] = []): void {
  const { format, items, properties } = (schema ?? {}) as Described;
  if (depth > MAX_DEPTH) {
    throw new ToolError('invalid_argument', `input is nested over ${MAX_DEPTH} levels deep. Send less.`);
  }
  if (typeof value === 'string') {
    if (format === 'password' || /passw|passphrase/i.test(path.at(-1) ?? '')) scope.noteTyping(value, true);
    else if (!path.some(looksLikeCredential)) scope.noteTyping(value, false);
  } else if (Array.isArray(value)) {
    for (const item of value) noteSecrets(item, items, scope, depth + 1, path);
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, member] of Object.entries(value)) {
      noteSecrets(member, properties?.[key], scope, depth + 1, [...path, key]);
    }
  }
}
