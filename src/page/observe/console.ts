import { clip } from '../../common/text.ts';
import type { ConsoleEntry } from '../../protocol/page/messages.ts';
import { maskPasswords } from '../dom/passwords.ts';
import { errorText, formatValue } from '../json.ts';
import { onWindow, wrapMethod } from '../natives.ts';
import { reportEvent } from './outbox.ts';

const MAX_MESSAGE_CHARS = 2000;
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
      record(LEVELS[method], () => format(args));
      return proceed(...args);
    });
  }
  wrapMethod(console, 'assert', (proceed, args) => {
    if (!args[0]) record('error', () => `Assertion failed: ${format(args.slice(1))}`);
    return proceed(...args);
  });
  onWindow(['error'], (event) => {
    if (!(event instanceof ErrorEvent)) return;
    record('exception', () =>
      event.filename ? `${event.message} (${event.filename}:${event.lineno})` : event.message,
    );
  });
  onWindow<PromiseRejectionEvent>(['unhandledrejection'], ({ reason }) => record('rejection', () => errorText(reason)));
}

let recording = false;

/** Formatting runs the page's getters, which may throw or log in turn; neither may reach the page. */
function record(level: ConsoleEntry['level'], describe: () => string): void {
  if (recording) return;
  recording = true;
  let message = '[unprintable]';
  try {
    message = clip(maskPasswords(describe()), MAX_MESSAGE_CHARS);
  } catch {
    // The placeholder stands.
  }
  recording = false;
  reportEvent({ type: 'console', entry: { level, message, at: Date.now() } });
}

function format(args: unknown[]): string {
  const show = (value: unknown) =>
    value instanceof Error ? errorText(value) : formatValue(value, MAX_MESSAGE_CHARS + 1);
  const [first, ...rest] = args;
  if (typeof first !== 'string') return args.map(show).join(' ');
  const head = show(first).replace(/%[sdifoOc]/g, (specifier) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : show(value);
  });
  return [head, ...rest.map(show)].join(' ');
}
