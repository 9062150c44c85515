/** Writes a recording as a test of another tool. A step that the tool cannot do fails the test, and is never left out. */
import { ToolError } from '../../../common/errors.ts';
import type { Recording, Step } from '../../../protocol/owner/recording.ts';
import { catalog } from '../../catalog/catalog.ts';
import { runnableSteps } from '../runnable-steps.ts';
import { type Format, literal, NotExportable } from './format.ts';
import { playwright } from './playwright.ts';
import { webdriverio } from './webdriverio.ts';

export const FORMATS = new Map(Object.entries({ webdriverio, playwright }));

export function writeTest(recording: Recording, format: Format): { code: string; problems: string[] } {
  runnableSteps(recording, catalog('all'));
  const { name, steps, gaps } = recording;
  const problems = gaps.map((gap) => `Not in this recording: ${gap}.`);
  const lines = gaps.map((gap) => `// Not in the recording: ${literal(gap)}`);
  const known = new Set<number>();
  let current: number | undefined;
  for (const step of withDialogsInPlace(steps, format.answersAhead)) {
    if (step.tab !== current)
      lines.push(format.turnTo(step.tab, known.has(step.tab) ? 'known' : step.popup ? 'popup' : 'new'));
    known.add(step.tab);
    current = step.tab;
    try {
      const write = Object.hasOwn(format.steps, step.tool) && format.steps[step.tool];
      if (!write) throw new NotExportable('that tool');
      lines.push(...[write(step.arguments)].flat());
    } catch (error) {
      if (!(error instanceof NotExportable || error instanceof ToolError)) throw error;
      const problem = `Step ${steps.indexOf(step) + 1} (${step.tool}) must be written by hand, because of ${error.message.replace(/\.$/, '')}.`;
      problems.push(`${problem} The test fails there until it is.`);
      lines.push(`throw new Error(${literal(problem)});`);
    }
  }
  const body = [format.opening(literal(name)), ...lines.map((line) => `  ${line}`), '});'].join('\n');
  return { code: [format.head, body, ...helpersFor(body, format.helpers)].join('\n\n'), problems };
}

/** A recording has an answer after the step that opened the dialog, and an answer for a coming dialog before it. */
function withDialogsInPlace(steps: Step[], answersAhead: boolean): Step[] {
  const placeOf = (step: Step, index: number) => {
    if (step.tool !== 'dialog' || answersAhead === (step.arguments.apply_to !== undefined)) return index;
    const isAction = ({ tool }: Step) => !/^(dialog|wait_for)$/.test(tool);
    const opener = answersAhead
      ? steps.findLastIndex((each, at) => at < index && isAction(each))
      : steps.findIndex((each, at) => at > index && /^(click|press_key|submit|eval_js)$/.test(each.tool));
    return opener < 0 ? index : opener + (answersAhead ? -0.5 : 0.5);
  };
  return steps
    .map((step, index) => ({ step, place: placeOf(step, index) }))
    .sort((a, b) => a.place - b.place)
    .map(({ step }) => step);
}

function helpersFor(body: string, helpers: Record<string, string>): string[] {
  const needed = new Set([body.replace(/"(?:[^"\\]|\\.)*"/g, '')]);
  for (const code of needed)
    for (const [name, helper] of Object.entries(helpers))
      if (new RegExp(`(?<![.\\w])${name}\\(`).test(code)) needed.add(helper);
  return Object.values(helpers).filter((helper) => needed.has(helper));
}
