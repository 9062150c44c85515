import { clip } from '../../common/text.ts';
import type { ConsoleEntry } from '../../protocol/page/messages.ts';
import { maskPasswords } from '../dom/passwords.ts';
import { errorText, formatValue } from '../json.ts';
import { onWindow, wrapMethod } from '../natives.ts';
import { documentId } from '../observe/lifecycle.ts';
import { reportEvent } from './outbox.ts';

const MAX_MESSAGE_CHARS = 2000;
const MAX_CALLS = 10;
const LEVELS = {
  log: 'log',
  info: 'info',
  warn: 'warn',
  error: 'error',
  debug: 'debug',
  trace: 'debug',
  table: 'log',
  dir: 'log',
} as const;

export function captureConsole(): void {
  for (const method of Object.keys(LEVELS) as (keyof typeof LEVELS)[]) {
    wrapMethod(console, method, (proceed, args) => {
      record(
        LEVELS[method],
        () => format(args),
        args.find(isError) ?? (/error|trace/.test(method) ? new Error() : undefined),
      );
      return proceed(...args);
    });
  }
  wrapMethod(console, 'assert', (proceed, args) => {
    if (!args[0]) record('error', () => `Assertion failed: ${format(args.slice(1))}`, new Error());
    return proceed(...args);
  });
  onWindow(['error'], (event) => {
    if (!(event instanceof ErrorEvent)) return;
    const { message, filename, lineno, colno, error } = event;
    const place = filename ? { stack: `${filename}:${lineno}:${colno}` } : undefined;
    record(
      'exception',
      () => (filename ? `${message} (${filename}:${lineno})` : message),
      isError(error) ? error : undefined,
      place,
    );
  });
  onWindow<PromiseRejectionEvent>(['unhandledrejection'], ({ reason }) =>
    record('rejection', () => errorText(reason), isError(reason) ? reason : undefined),
  );
}

const isError = (value: unknown): value is Error => value instanceof Error;

/** This script's own calls have no address. */
function callsIn(source: { stack?: string } | undefined): string {
  const lines = String(source?.stack ?? '').split('\n');
  return lines
    .filter((line) => line.includes('://'))
    .slice(0, MAX_CALLS)
    .join('\n');
}

let recording = false;

/** Formatting runs the page's getters, which may throw or log in turn; neither may reach the page. */
function record(
  level: ConsoleEntry['level'],
  describe: () => string,
  ...sources: ({ stack?: string } | undefined)[]
): void {
  if (recording) return;
  recording = true;
  let message = '[unprintable]';
  let stack: string | undefined;
  try {
    message = clip(maskPasswords(describe()), MAX_MESSAGE_CHARS);
    stack = maskPasswords(sources.map(callsIn).find(Boolean) ?? '') || undefined;
  } catch {
    // The placeholder stands.
  }
  recording = false;
  reportEvent({
    type: 'console',
    entry: { level, message, stack, doc: window === top ? documentId : undefined, at: Date.now() },
  });
}

function format(args: unknown[]): string {
  const show = (value: unknown) =>
    isError(value)
      ? errorText(value) + (value.cause ? ` (cause: ${errorText(value.cause)})` : '')
      : formatValue(value, MAX_MESSAGE_CHARS + 1, true);
  const [first, ...rest] = args;
  if (typeof first !== 'string') return args.map(show).join(' ');
  const head = show(first).replace(/%[sdifoOc]/g, (specifier) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : show(value);
  });
  return [head, ...rest.map(show)].join(' ');
}
