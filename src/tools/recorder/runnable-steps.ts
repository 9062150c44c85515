import { messageOf, SetupError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import {
  isPlaceholder,
  mapPlaceholders,
  type Placeholder,
  type Recording,
  type Step,
} from '../../protocol/owner/recording.ts';
import { type Arguments, parseArguments } from '../pipeline/arguments.ts';
import type { Tool } from '../tool.ts';

export const NAMES_A_TAB = ['switch_tab', 'close_tab'];

/** The steps with their secrets in place, all checked. Without `secrets`, a stand-in takes each one's place. */
export function runnableSteps({ steps }: Recording, tools: Tool[], secrets?: Record<string, string>): Step[] {
  const secretFor = ({ $secret: name, json }: Placeholder) => {
    if (!secrets) return 'x';
    const value = secrets[name];
    if (value === undefined) throw new Error(`${name} has no value. Give one.`);
    try {
      return json ? JSON.parse(value) : value;
    } catch {
      // The parser's own message would repeat the secret.
      throw new Error(`${name} must be JSON. Correct it.`);
    }
  };
  return steps.map((given, index) => {
    try {
      const step = { ...given, arguments: mapPlaceholders(given.arguments, secretFor) as Arguments };
      check(step, tools, !secrets && isPlaceholder(given.arguments.input));
      return step;
    } catch (error) {
      throw new SetupError(`Nothing has run, because of step ${index + 1}: ${messageOf(error)}`);
    }
  });
}

function check(step: Step, tools: Tool[], lacksInput: boolean): void {
  const tool = tools.find(({ name }) => name === step.tool);
  if (!tool) throw new Error(`This daemon has no tool ${quote(clip(step.tool, 60))}. See docs/tools.md, and --tools.`);
  if (tool.kind === 'pipeline') throw new Error(`${tool.name} cannot be a step. List its steps one by one.`);
  if ('tab' in step.arguments) throw new Error('Tab ids do not last. Give the step a "tab" number instead.');
  if (tool.name !== 'call_page_tool') {
    parseArguments(tool, { ...step.arguments, ...(NAMES_A_TAB.includes(tool.name) && { id: 't1' }) });
    return;
  }
  const { name, origin: _, ...rest } = step.arguments;
  if (typeof name !== 'string' || !name) throw new Error('A page tool goes by its name here. Give "name".');
  parseArguments(tool, { ...rest, id: name, ...(lacksInput && { input: {} }) });
}
