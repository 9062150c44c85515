import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { printable, unicodeEscape } from '../common/text.ts';

const MAX_INPUT_BYTES = 8 * 1024 * 1024;

/** Text from pages passes through here, and must not steer the terminal. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  print(JSON.stringify(value, null, indent).replace(/[\u2028\u2029]/g, unicodeEscape));
}

export function complain(text: string): void {
  process.stderr.write(`mcp-browser: ${printable(text)}\n`);
}

export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${printable(question)} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Reads a line without showing it. */
export async function askSecret(question: string): Promise<string> {
  process.stderr.write(question);
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  const answer = await terminal.question('').catch(() => '');
  terminal.close();
  process.stderr.write('\n');
  return answer;
}

export async function readInput(): Promise<string> {
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.length > MAX_INPUT_BYTES) break;
  }
  return text;
}

/** From a hidden prompt, or else from standard input, without what an editor or `echo` puts around it. */
export async function readSecret(question: string): Promise<string> {
  if (process.stdin.isTTY) return askSecret(`${question} (hidden): `);
  return (await readInput()).replace(/^\ufeff|\r?\n$/g, '');
}
