import { MASK } from '../../common/redact.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';

/** A call's arguments for an approval. The owner sees what will be typed, unless that may be a password. */
export async function argumentsForApproval({ tool, args = {}, context, passwords }: Call): Promise<Arguments> {
  if (tool?.kind !== 'tab' || !tool.typed || !context) return args;
  // With frames of its own, so that the call stays pinned to the documents that it saw.
  const plain = await tool.plainTexts?.(context.inTab(context.tab), args);
  const isSecret = (text: string) => passwords.has(text) || (text !== '' && plain?.includes(text) === false);
  const hide = (key: string, value: unknown) =>
    typeof value === 'string' && key !== 'selector' && isSecret(value) ? MASK : value;
  const typed = tool.typed.filter((name) => name in args);
  return { ...args, ...Object.fromEntries(typed.map((name) => [name, JSON.parse(JSON.stringify(args[name], hide))])) };
}
