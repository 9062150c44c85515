import type { ErrorCode } from '../../common/errors.ts';
import { clip, plural, tally } from '../../common/text.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import { toCsv } from '../render/csv.ts';
import { DEFAULT_MAX_CHARS } from '../tool.ts';
import type { ScriptFailure } from './messages.ts';
import { SCRIPT_LIMITS } from './messages.ts';

/** The answer of a script: what it returned or why it stopped, what it logged, and what its steps did. */

const MAX_LOG_CHARS = 3000;
const MAX_ERROR_CHARS = 4000;
const MAX_NOTES = 3;
const MAX_NAMED_STEPS = 8;

type Mask = (text: string) => string;

export interface ScriptRun {
  steps: { tool: string; hasActed: boolean; code: ErrorCode | undefined; error: string | undefined }[];
  logged: string[];
  /** What steps said beside their data, each with the first step that did. */
  notes: Map<string, number>;
  /** That of its last call. */
  line?: number | undefined;
}

export async function reportResult(
  run: ScriptRun,
  json: string | undefined,
  filename: string | undefined,
  folder: DownloadsFolder,
  mask: Mask,
): Promise<Outcome> {
  const value: unknown = JSON.parse(json ?? 'null', (_, member) =>
    typeof member === 'string' ? mask(member) : member,
  );
  const text = typeof value === 'string' ? value : mask(JSON.stringify(value));
  const rest = [...caught(run), ...notesOf(run), ...logOf(run)];
  if (json === undefined) {
    const unsaved = filename ? ', so no file was written' : '';
    const hint = run.steps.length === 0 ? ' Give the body of a function, not a function.' : '';
    return {
      code: 'ok',
      texts: [`The script ran ${plural(run.steps.length, 'step')} and returned nothing${unsaved}.${hint}`, ...rest],
    };
  }
  if (filename === undefined && text.length <= DEFAULT_MAX_CHARS)
    return { code: 'ok', texts: [text, ...rest], dataJson: typeof value === 'string' ? undefined : text };
  const given = filename ?? 'script-result';
  const name = given.includes('.') ? given : `${given}.${typeof value === 'string' ? 'txt' : 'json'}`;
  const rows = /\.csv$/i.test(name) && Array.isArray(value) ? value : undefined;
  const path = await folder.write(name, Buffer.from(rows ? toCsv(rows) : text));
  // It has acted, so it must not be run again for the rest of its result.
  if (filename === undefined)
    return {
      code: 'ok',
      texts: [
        clip(text, DEFAULT_MAX_CHARS),
        `That is the start of ${text.length} characters. All are in ${path}`,
        ...rest,
      ],
    };
  const isNoTable = /\.csv$/i.test(name) && !rows && typeof value !== 'string';
  const size = rows
    ? plural(rows.length, 'row')
    : `${plural(text.length, 'character')}${isNoTable ? ' of JSON, since the script returned no list of rows' : ''}`;
  return { code: 'ok', texts: [path, size, ...rest] };
}

export function reportFailure(run: ScriptRun, { cause, message, line, step }: ScriptFailure, mask: Mask): Outcome {
  const own = run.steps[(step ?? 0) - 1];
  const stop = (code: ErrorCode, why: string) => reportStop({ ...run, line: line ?? run.line }, code, why);
  const said = clip(mask(message), MAX_ERROR_CHARS);
  if (cause === 'computing')
    return stop(
      'timeout',
      `It has computed for ${SCRIPT_LIMITS.computingMs / 1000} s, which is the most. Look for an endless loop.`,
    );
  if (cause === 'memory')
    return stop('invalid_argument', `It needs more than its ${SCRIPT_LIMITS.memoryMb} MB of memory. Keep less.`);
  if (cause !== 'thrown') return stop('invalid_argument', said);
  if (own?.code) return stop(own.code, `Step ${step} (${own.tool}) answered: ${said.replace(/^Error: /, '')}`);
  const last = run.steps.at(-1);
  const before =
    last?.error && !message.includes(last.error)
      ? `\nIts last step (${last.tool}) had answered: ${clip(last.error, MAX_ERROR_CHARS / 2)}`
      : '';
  return stop(last?.code ?? 'page_error', `It threw ${said}${before}`);
}

export function reportStop(run: ScriptRun, code: ErrorCode, why: string): Outcome {
  const head = `${code}: The script stopped${run.line ? ` at line ${run.line}` : ''}. ${why}`;
  return { code, texts: [[head, acted(run), ...logOf(run)].join('\n')] };
}

function acted({ steps }: ScriptRun): string {
  const done = steps.flatMap(({ tool, hasActed }, index) => (hasActed ? { tool, number: index + 1 } : []));
  if (done.length === 0) return 'No step had acted.';
  const last = done
    .slice(-MAX_NAMED_STEPS)
    .map(({ tool, number }) => `${number} (${tool})`)
    .join(', ');
  const counts = [...tally(done.map(({ tool }) => tool))].map(([tool, count]) => `${count} ${tool}`).join(', ');
  return `These steps had acted, so do not repeat them: ${done.length > MAX_NAMED_STEPS ? `${counts}. The last were ` : ''}${last}.`;
}

function caught({ steps }: ScriptRun): string[] {
  const failed = steps.filter(({ code }) => code);
  const [first] = failed;
  if (!first) return [];
  const cause = clip(first.error?.split('\n', 1)[0] ?? '', 200);
  return [
    `The script went on after ${plural(failed.length, 'step')} that failed. The first was ${steps.indexOf(first) + 1} (${first.tool}): ${cause}`,
  ];
}

function notesOf({ notes, steps }: ScriptRun): string[] {
  const lines = [...notes]
    .slice(0, MAX_NOTES)
    .map(([note, step]) => `Step ${step} (${steps[step - 1]?.tool}): ${clip(note, 300)}`);
  return notes.size > MAX_NOTES ? [...lines, `There were ${notes.size - MAX_NOTES} more such notes.`] : lines;
}

/** The end says how far it came. */
function logOf({ logged }: ScriptRun): string[] {
  const all = logged.join('\n');
  if (logged.length === 0) return [];
  return [all.length > MAX_LOG_CHARS ? `It logged, at the end:\n…${all.slice(-MAX_LOG_CHARS)}` : `It logged:\n${all}`];
}
