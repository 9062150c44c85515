import { messageOf, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import type { SavedScripts } from '../../store/outputs/saved-scripts.ts';
import type { Arguments } from '../pipeline/arguments.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import { failure } from '../pipeline/outcome.ts';
import type { Steps } from '../pipeline/steps.ts';
import { stopCodeOf } from '../pipeline/steps.ts';
import type { Tool } from '../tool.ts';
import type { ScriptEnd, StepReply, StepRequest } from './messages.ts';
import { SCRIPT_LIMITS } from './messages.ts';
import type { Sandboxes } from './sandbox.ts';
import type { ScriptRun } from './script-report.ts';
import { reportFailure, reportResult, reportStop } from './script-report.ts';

/** Runs an agent's script, each of whose calls is a step of one job. */

const MAX_KEPT_LOG_LINES = 200;
const MAX_LOG_LINE_CHARS = 2000;

export interface ScriptParts {
  sandboxes: Sandboxes;
  store: SavedScripts;
  tools: Tool[];
  folder: DownloadsFolder;
  mask(text: string): string;
}

export async function runScript(steps: Steps, args: Arguments, parts: ScriptParts): Promise<Outcome> {
  const { job } = steps;
  const { sandboxes, store, folder, mask } = parts;
  const saved = typeof args.name === 'string' ? store.named(args.name) : undefined;
  job.keepsTo = saved?.sites;
  const run: ScriptRun = { steps: [], logged: [], notes: new Map() };
  const shown: Outcome['shown'][] = [];
  let image: Outcome['image'];
  const hear = ({ logged, read }: StepRequest | ScriptEnd) => {
    run.logged = [...run.logged, ...logged.map((line) => clip(mask(line), MAX_LOG_LINE_CHARS))].slice(
      -MAX_KEPT_LOG_LINES,
    );
    for (const step of read) for (const [ref, identity] of shown[step - 1] ?? []) job.seenByScript.set(ref, identity);
  };
  const timeLimit = AbortSignal.timeout(SCRIPT_LIMITS.minutes * 60_000);
  timeLimit.addEventListener('abort', job.cancel);

  const runStep = async (request: StepRequest): Promise<StepReply> => {
    const { tool, line } = request;
    hear(request);
    run.line = line;
    if (run.steps.length === SCRIPT_LIMITS.calls)
      throw new ToolError(
        'invalid_argument',
        `It has made ${SCRIPT_LIMITS.calls} calls, which is the most. Split the job.`,
      );
    const number = run.steps.length + 1;
    job.call.progress = `at line ${line}, step ${number} (${clip(tool, 40)})`;
    const { outcome, hasActed, isData } = await attempt(steps, request);
    const code = stopCodeOf(outcome);
    const [first = '', ...notes] = outcome.texts;
    const text = isData && !code ? first : outcome.texts.join('\n');
    run.steps.push({ tool: clip(tool, 40), hasActed, code, error: code && text });
    // A script seldom looks at these, and they may say that a read was partial.
    for (const note of isData && !code ? notes : []) if (!run.notes.has(note)) run.notes.set(note, number);
    shown.push(outcome.shown);
    image = outcome.image ?? image;
    return { text, dataJson: outcome.dataJson, ...(code && { error: { code, verdict: outcome.verdict } }) };
  };

  try {
    const tools = parts.tools.filter(({ kind }) => kind !== 'pipeline').map(({ name }) => name);
    const start = {
      source: saved?.script ?? String(args.script),
      argsJson: JSON.stringify(args.arguments ?? {}),
      tools,
    };
    const end = await sandboxes.run(start, runStep, job.signal);
    hear(end);
    const outcome = end.failure
      ? reportFailure(run, end.failure, mask)
      : await reportResult(run, end.json, args.filename as string | undefined, folder, mask);
    const named = new Set(outcome.texts.join('\n').match(/\be\d+\b/g));
    return { ...outcome, image, shown: new Map([...job.seenByScript].filter(([ref]) => named.has(`e${ref}`))) };
  } catch (error) {
    if (!job.signal.aborted && !(error instanceof ToolError)) throw error;
    const why = timeLimit.aborted
      ? `It has run for ${SCRIPT_LIMITS.minutes} minutes, which is the most. Split the job.`
      : 'It was cancelled.';
    return job.signal.aborted
      ? reportStop(run, 'timeout', why)
      : reportStop(run, (error as ToolError).code, messageOf(error));
  } finally {
    timeLimit.removeEventListener('abort', job.cancel);
  }
}

async function attempt(steps: Steps, { tool, argsJson }: StepRequest) {
  try {
    const step = steps.prepare(tool, JSON.parse(argsJson));
    const outcome = await steps.run(step, true);
    const { effect, returnsData, onlyReads } = step.tool;
    // After these errors a step may have done a part of its work.
    const mayHaveRun = step.call.hasActed || /^(ok|timeout|page_error|navigation_failed)$/.test(outcome.code);
    return {
      outcome,
      hasActed: effect === 'acts' && !onlyReads?.(step.args) && mayHaveRun,
      isData: effect === 'reads' || returnsData !== undefined,
    };
  } catch (error) {
    return { outcome: failure(error), hasActed: false, isData: false };
  }
}
