import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { UsageError } from '../common/errors.ts';
import { printable, toPrintableJson, withoutFinalLineEnds } from '../common/text.ts';

const MAX_INPUT_BYTES = 8 * 1024 * 1024;

/** Text from pages passes through here, and must not steer the terminal. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  print(toPrintableJson(value, indent));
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

/** As text files are read: UTF-8, or UTF-16 with a byte order mark. */
export async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new UsageError('Standard input is over 8 MB; give less.');
    chunks.push(chunk);
  }
  return legacyHookDecode(Buffer.concat(chunks));
}

/** From a hidden prompt, or else from standard input, without what an editor or `echo` puts around it. */
export async function readSecret(question: string): Promise<string> {
  if (process.stdin.isTTY) return askSecret(`${question} (hidden): `);
  const text = await readInput();
  if (/[\0\ufffd]/.test(text))
    throw new UsageError(
      'Nothing was stored: standard input is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8.',
    );
  return withoutFinalLineEnds(text);
}
