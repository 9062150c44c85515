/** What the writers of exported tests have in common. */
import { unicodeEscape } from '../../../common/text.ts';
import { isPlaceholder } from '../../../protocol/owner/recording.ts';
import type { Arguments } from '../../pipeline/arguments.ts';

/** Gives the step's lines of code. */
export type StepWriter = (args: Arguments) => string | string[];

export interface Format {
  head: string;
  /** The line that opens the test, given its name as code. */
  opening(name: string): string;
  steps: Record<string, StepWriter>;
  /** Makes the tab of this number the current one. */
  turnTo(tab: number, how: 'new' | 'popup' | 'known'): string;
  /** Whether the answer to a dialog must be arranged before the step that opens it. */
  answersAhead: boolean;
  /** By name. A test gets those that its code calls. */
  helpers: Record<string, string>;
}

/** This format has no way to do the step. */
export class NotExportable extends Error {}

/** Any recorded value as code. Text from a page never becomes anything but a string. */
export function literal(value: unknown): string {
  if (isPlaceholder(value))
    return value.json ? `JSON.parse(secret(${literal(value.$secret)}))` : `secret(${literal(value.$secret)})`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null)
    return (JSON.stringify(value) ?? 'undefined').replace(/[\p{C}\u2028\u2029]/gu, (text) =>
      text.split('').map(unicodeEscape).join(''),
    );
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  const keyOf = (key: string) => (/^[a-z]\w*$/i.test(key) ? key : literal(key));
  return members.length === 0
    ? '{}'
    : `{ ${members.map(([key, member]) => `${keyOf(key)}: ${literal(member)}`).join(', ')} }`;
}

/** A call, without the arguments at its end that say nothing. */
export function call(callee: string, ...args: unknown[]): string {
  const written = args.map(literal);
  while (/^(undefined|\{\})$/.test(written.at(-1) ?? '')) written.pop();
  return `await ${callee}(${written.join(', ')});`;
}

/** Refuses a step with other arguments than these, which the exported code would pass over in silence. */
export function only(names: string[], write: StepWriter): StepWriter {
  return (args) => {
    const other = Object.keys(args).find((name) => !names.includes(name));
    if (other) throw new NotExportable(`its argument ${other}`);
    return write(args);
  };
}

/** A stored secret stays with the daemon, so the test takes it from a variable. */
export function typedBy({ value, text, secret }: Arguments): unknown {
  return secret === undefined ? (value ?? text) : { $secret: secret };
}

export const SECRET_HELPER = `function secret(name) {
  const value = process.env[\`MCP_BROWSER_SECRET_\${name}\`];
  if (value === undefined) throw new Error(\`Set the variable MCP_BROWSER_SECRET_\${name}.\`);
  return value;
}`;
