/** Runs a page tool once, and words what came of it. Once it may have started, no ending invites another call. */

import { randomInt } from 'node:crypto';
import { type ErrorCode, ToolError } from '../../common/errors.ts';
import { clip, printable } from '../../common/text.ts';
import { MAX_ANSWER_CHARS, type ToolAnswer, type ToolRun } from '../../protocol/page/tools.ts';
import { poll, settlesWithin } from '../../system/waiting.ts';
import { unverified, type Verdict } from '../core/findings.ts';
import { DialogOpen, ifReadable, isInterruption } from '../core/interruptions.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { type PageTool, staleTool } from './survey.ts';

const CANCEL_MS = 2000;
const SEEN = 'Seen by the browser:';
const CHECK_FIRST = 'It may have done some or all of its work, so check before calling it again.';

interface Outcome {
  text: string;
  pageAnswer: string;
  failed?: ErrorCode | undefined;
  verdict?: Verdict;
}

export async function runPageTool(
  watch: ActionWatch,
  tool: PageTool,
  input: object,
  timeoutMs: number,
): Promise<Outcome> {
  const { frame, registration, definition } = tool;
  const { context } = watch;
  // The watch itself begins only in the frames that show.
  const isThere = frame.path.length > 0 ? await ifReadable(frame.seen.beginWatch(false)) : context.top.doc === tool.doc;
  if (!isThere) throw staleTool(definition.name);
  await watch.include(frame);
  // A document can outlive the daemon, so a counter would come round again.
  const id = randomInt(2 ** 47);
  let start: Parameters<typeof frame.seen.runPageTool>[1] = { ...registration, input: JSON.stringify(input) };
  const ask = async () => {
    const asked = frame.seen.runPageTool(id, start);
    start = null;
    const run = await asked;
    return run.state === 'running' ? undefined : run;
  };
  let run: Exclude<ToolRun, { state: 'running' }> | undefined;
  try {
    run = await poll(ask, timeoutMs, context.scope.signal);
  } catch (error) {
    if (context.scope.signal.aborted) await cancel(context, tool, id);
    // Its own advice would be to try again.
    if (error instanceof ToolError && error.code === 'page_error') {
      return { ...report(`The page got in the way of the tool's answer. ${CHECK_FIRST}`), failed: 'page_error' };
    }
    if (!isInterruption(error)) throw error;
    const why =
      error instanceof DialogOpen
        ? 'A dialog opened before the tool answered. Do not call it again: answer the dialog, and see what follows.'
        : 'The page went away before the tool answered, as it does when a tool navigates. Do not call it again without checking.';
    return { ...report(why), ...(error instanceof DialogOpen && { verdict: unverified(why) }) };
  }
  if (run?.state === 'stale') throw staleTool(definition.name);
  if (run) return reportOf(run);
  await cancel(context, tool, id);
  const why = `The tool gave no answer in ${timeoutMs} ms, and was told to stop. ${CHECK_FIRST}`;
  return { ...report(why), failed: 'timeout' };
}

async function cancel(context: TabContext, { frame, doc }: PageTool, id: number): Promise<void> {
  const same = new Frame(context.despiteCancellation(), frame.path, doc);
  await settlesWithin(same.seen.cancelPageTool(id), CANCEL_MS);
}

function reportOf(answer: ToolAnswer): Outcome {
  const text = String(answer.text);
  const length = Number(answer.length) || 0;
  switch (answer.state) {
    case 'filled':
      return report('The form was filled, and not submitted: the page leaves that to a click.');
    case 'submitted':
      return report('The form was filled and submitted. The page gave no answer.');
    case 'invalid':
      return {
        ...report('The form was filled, and not submitted. The page says (untrusted):', text, length),
        failed: 'not_actionable',
      };
    case 'failed':
      return {
        ...report(`The tool failed. ${CHECK_FIRST} The page says (untrusted):`, text, length),
        failed: 'page_error',
      };
    default:
      return text
        ? report("The page's answer (untrusted; its claim, not proof):", text, length)
        : report('The tool ran, and gave no answer.');
  }
}

/** Every line of the page's begins with `>`, and none of the daemon's does. */
function report(heading: string, answer = '', length = 0): Outcome {
  const pageAnswer = clip(answer, MAX_ANSWER_CHARS);
  const lines = pageAnswer ? pageAnswer.split(/\r\n|[\n\r\u2028\u2029]/) : [];
  const whole = lines.map((line) => `> ${printable(line)}`).join('\n');
  const quoted = clip(whole, MAX_ANSWER_CHARS).replace(/\n>?…$/, '…');
  const size = Math.max(length, answer.length);
  const cut = quoted !== whole || size > pageAnswer.length ? `(Cut short: the answer had ${size} characters.)` : '';
  return { text: [heading, quoted, cut, SEEN].filter(Boolean).join('\n'), pageAnswer };
}
