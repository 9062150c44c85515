import { clip } from '../../common/text.ts';
import type { Call } from './call.ts';
import type { Outcome } from './outcome.ts';

const MAX_BATCH_CHARS = 40_000;
/** What a step keeps however much the steps before it said. */
const MIN_STEP_CHARS = 1500;

/** Runs the steps in order, and stops at the first that fails. */
export async function runBatch<Step extends { call: Call }>(
  batch: Call,
  steps: Step[],
  runStep: (step: Step) => Promise<Outcome>,
): Promise<Outcome> {
  const reports: string[] = [];
  let image: Outcome['image'];
  for (const [index, step] of steps.entries()) {
    const place = `step ${index + 1} of ${steps.length} (${step.call.name})`;
    batch.progress = `at ${place}`;
    const outcome = await runStep(step);
    batch.tab = step.call.tab ?? batch.tab;
    const room = Math.max(MAX_BATCH_CHARS - reports.join('\n').length, MIN_STEP_CHARS);
    const imageNote = outcome.image ? ['an image (a batch returns only its last)'] : [];
    reports.push(`${index + 1}. ${step.call.name}: ${clip([...outcome.texts, ...imageNote].join('\n'), room)}`);
    image = outcome.image ?? image;
    if (outcome.code === 'ok' && !outcome.halts) continue;
    const code = outcome.code === 'ok' ? 'not_actionable' : outcome.code;
    const head = `${code}: The batch stopped at ${place}. The steps before it are done; do not repeat them.`;
    return { code, texts: [[head, ...reports].join('\n')], image };
  }
  return { code: 'ok', texts: [reports.join('\n')], image };
}
