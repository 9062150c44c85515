/** The rule for all input: an answer begins with the bare word, such as `typed`, only where the action has checked that. */
import type { z } from 'zod';
import type { TabContext } from '../browser/core/tab-context.ts';
import type { Verdict } from '../browser/input/verdict.ts';
import { type Args, defineTool, type Output, type TabDefinition, type Tool } from './tool.ts';

const SHORTFALL = /^not \w+ as asked\. /;

export function firstLine(word: string, verdict: Verdict): string {
  if (verdict.is === 'done') return word;
  return verdict.is === 'short' ? `not ${word} as asked. ${verdict.why}` : `${word}, but note: ${verdict.why}`;
}

export function answerFor(word: string, verdict: Verdict): Output {
  const why = verdict.is === 'done' ? verdict.ifNothingChanged : undefined;
  return {
    text: firstLine(word, verdict),
    halts: verdict.is === 'short',
    textIfNothingChanged: why && firstLine(word, { is: 'qualified', why }),
  };
}

export function tellsOfShortfall(answer: string): boolean {
  return SHORTFALL.test(answer);
}

/** A tool that gives input. It has no way to answer but by its verdict. */
export function defineAction<Shape extends z.ZodRawShape>({
  word,
  act,
  ...definition
}: Omit<TabDefinition<Shape>, 'run' | 'effect'> & {
  word: string;
  act(context: TabContext, args: Args<Shape>): Promise<Verdict>;
}): Tool {
  return defineTool({ ...definition, effect: 'acts', run: async (...given) => answerFor(word, await act(...given)) });
}
