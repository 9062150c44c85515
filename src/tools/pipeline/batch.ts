import { shownIn } from '../../browser/core/ref-ledger.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Identity } from '../../protocol/page/places.ts';
import type { Outcome } from './outcome.ts';
import type { Steps } from './steps.ts';
import { stopCodeOf } from './steps.ts';

const MAX_BATCH_CHARS = 40_000;
/** What a step keeps however much the steps before it said. */
const MIN_STEP_CHARS = 1500;
/** Claude Code cuts an error at about 11,000 characters. */
const MAX_FAILED_BATCH_CHARS = 10_000;
const MAX_FAILED_STEP_CHARS = 4000;
const MAX_CAUSE_CHARS = 500;
const CUT_NOTE = ' [cut, since the batch failed]';

/** Checks every step, then runs them in order, and stops at the first that fails. */
export async function runBatch(
  { job: { call: batch }, prepare, run }: Steps,
  given: { tool: string; arguments?: unknown }[],
): Promise<Outcome> {
  const steps = given.map((step, index) => {
    try {
      return prepare(step.tool, step.arguments);
    } catch (error) {
      throw new ToolError('invalid_argument', `In step ${index + 1}, so nothing has run: ${messageOf(error)}`);
    }
  });
  const reports: string[] = [];
  let image: Outcome['image'];
  const mentions = new Map<number, Identity>();
  const ending = (code: Outcome['code'], text: string) => ({
    code,
    texts: [text],
    image,
    shown: shownIn(text, mentions),
  });
  for (const [index, step] of steps.entries()) {
    const place = `step ${index + 1} of ${steps.length} (${step.call.name})`;
    batch.progress = `at ${place}`;
    const outcome = await run(step);
    const imageNote = outcome.image ? ['an image (a batch returns only its last)'] : [];
    const label = `${index + 1}. ${step.call.name}: `;
    const answer = [...outcome.texts, ...imageNote].join('\n');
    image = outcome.image ?? image;
    for (const [ref, identity] of outcome.shown ?? []) mentions.set(ref, identity);
    const code = stopCodeOf(outcome);
    if (!code) {
      reports.push(label + clip(answer, Math.max(MAX_BATCH_CHARS - reports.join('\n').length, MIN_STEP_CHARS)));
      continue;
    }

    const cause = clip(answer.split('\n', 1).join(), MAX_CAUSE_CHARS);
    const head = `${code}: The batch stopped at ${place}. The steps before it are done; do not repeat them. That step answered: ${cause}`;
    const failed = cut(label + answer, MAX_FAILED_STEP_CHARS);
    const done = fitTogether(reports, MAX_FAILED_BATCH_CHARS - head.length - failed.length - (index + 1));
    return ending(code, [head, ...done, failed].join('\n'));
  }
  return ending('ok', reports.join('\n'));
}

/** Short reports stay whole, and the long ones share what is left. */
function fitTogether(reports: string[], room: number): string[] {
  let left = room;
  for (const [index, length] of reports
    .map((report) => report.length)
    .sort((a, b) => a - b)
    .entries()) {
    const share = Math.floor(left / (reports.length - index));
    if (length > share) return reports.map((report) => cut(report, share));
    left -= length;
  }
  return reports;
}

function cut(report: string, maxChars: number): string {
  return report.length <= maxChars ? report : clip(report, maxChars - CUT_NOTE.length) + CUT_NOTE;
}
