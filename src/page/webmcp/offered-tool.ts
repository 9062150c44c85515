/** A tool as the daemon gets it, whether it was registered with us, with the page's polyfill, or is a form. */
import { MAX_ANSWER_CHARS, type ToolAnswer } from '../../protocol/page/tools.ts';

export interface OfferedTool {
  key: string;
  name: string;
  /** As JSON text. */
  definition(): string;
  /** Starts before it returns, so that nothing can take the tool's place after the last check. */
  run(input: string, signal: AbortSignal): Promise<ToolAnswer>;
}

export const parseJson = JSON.parse;
const stringify = JSON.stringify;

let made = 0;

export function newKey(): string {
  return String(++made);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

/** Like `JSON.stringify`, but ignores the `toJSON` that old libraries put on every array. */
export function serialize(value: unknown): string {
  const text = 'toJSON' in Array.prototype ? stringify(value, keepArrays) : stringify(value);
  if (text === undefined) throw new TypeError('The value cannot be written as JSON.');
  return text;
}

function keepArrays(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return Array.isArray(this[key]) ? this[key] : value;
}

export function toolAnswer(state: ToolAnswer['state'], text = ''): ToolAnswer {
  return { state, text: text.slice(0, MAX_ANSWER_CHARS), length: text.length };
}

/** Many tools answer in the shape of an MCP result, of which only the text is worth an agent's tokens. */
export function answerFromValue(value: unknown): ToolAnswer {
  if (value === undefined || typeof value === 'string') return toolAnswer('answered', value);
  const { content, isError, structuredContent } = isObject(value) ? value : ({} as Record<string, unknown>);
  const isMcp = Array.isArray(content) && content.length > 0 && content.every((part) => typeof part?.type === 'string');
  try {
    const state = Array.isArray(content) && isError === true ? 'failed' : 'answered';
    if (!isMcp || structuredContent !== undefined) return toolAnswer(state, serialize(value));
    return toolAnswer(state, content.map(partText).join('\n'));
  } catch {
    // The tool has done its work all the same.
    return toolAnswer('answered', '(a value that cannot be written as JSON)');
  }
}

function partText(part: { type: string; text?: unknown }): string {
  if (part.type === 'text') return String(part.text);
  return /^(image|audio)$/.test(part.type) ? `(${part.type}, left out)` : serialize(part);
}
