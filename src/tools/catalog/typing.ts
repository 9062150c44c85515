import { z } from 'zod';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { fillAll, fillOne } from '../../browser/input/fill.ts';
import { parseChord } from '../../browser/input/key-chords.ts';
import * as keyboard from '../../browser/input/keyboard.ts';
import { submit as submitForm } from '../../browser/input/submit.ts';
import { defineTool, type Output, selector, text } from '../tool.ts';
import { modifiers } from './pointer.ts';

async function plainAmong(
  context: TabContext,
  fields: { selector: string | undefined; value: string }[],
): Promise<string[]> {
  const secret = new Set<string>();
  for (const { selector, value } of fields) {
    // A field that is not there yet may turn out to be a password field.
    if (!(await keyboard.goesToPlainField(context, selector, value).catch(() => false))) secret.add(value);
  }
  return fields.map(({ value }) => value).filter((value) => !secret.has(value));
}

const fill = defineTool({
  name: 'fill',
  description:
    'Replace the value of an input, editor, select (label or value), checkbox or radio (true, false), slider or date.',
  result: '`filled`, then evidence. The value is read back, and the result says so where the page kept something else.',
  effect: 'acts',
  core: true,
  typed: ['value'],
  input: { selector, value: z.string() },
  plainTexts: (context, field) => plainAmong(context, [field]),
  async run(context, { selector, value }) {
    const { scope } = context;
    const difference = await fillOne(context, selector, value);
    if (difference) scope.remarks.push(difference);
    return text('filled');
  },
});

const typeText = defineTool({
  name: 'type_text',
  description: 'Type key by key, at the end of the selector or into the focused element.',
  result: '`typed`, then evidence. A line feed presses Enter, and a tab presses Tab.',
  effect: 'acts',
  core: true,
  typed: ['text'],
  input: { text: z.string().max(20_000), selector: selector.optional() },
  // Where a Tab or an Enter leads can't be known beforehand.
  plainTexts: (context, { selector, text }) =>
    plainAmong(context, /[\t\r\n]./s.test(text) ? [] : [{ selector, value: text }]),
  async run(context, args) {
    await keyboard.typeText(context, args.text, args.selector);
    return text('typed');
  },
});

const pressKey = defineTool({
  name: 'press_key',
  description: 'Press a key or chord, such as Enter or Control+A.',
  result: '`pressed`, then evidence, and where the focus went.',
  effect: 'acts',
  core: true,
  typed: ['key'],
  input: { key: z.string().min(1).max(100), selector: selector.optional(), modifiers },
  plainTexts: async (context, { selector, key }) =>
    key.length > 2 ? [key] : plainAmong(context, [{ selector, value: key }]),
  async run(context, args) {
    await keyboard.pressChord(context, parseChord(args.key, args.modifiers), args.selector, args.key);
    return text('pressed');
  },
});

const fillForm = defineTool({
  name: 'fill_form',
  description: 'Fill several fields as fill does, then optionally submit their form.',
  result:
    'One line per field, then evidence. If a field fails, the others are still filled, nothing is submitted, and the result is an error.',
  effect: 'acts',
  typed: ['fields'],
  input: {
    fields: z
      .array(z.strictObject({ selector, value: z.string() }))
      .min(1)
      .max(50),
    submit: z.boolean().optional(),
  },
  plainTexts: (context, { fields }) => plainAmong(context, fields),
  async run(context, args) {
    const { lines, failed } = await fillAll(context, args.fields);
    if (failed)
      return {
        failed,
        text: [`Not every field was filled${args.submit ? ', so nothing was submitted' : ''}.`, ...lines].join('\n'),
      };
    if (!args.submit) return text(lines.join('\n'));
    const submission = await submitAndReport(context, args.fields.at(-1)?.selector);
    return { ...submission, text: [...lines, submission.text].join('\n') };
  },
});

async function submitAndReport(context: TabContext, from: string | undefined): Promise<Output> {
  const invalid = await submitForm(context, from);
  return invalid.length > 0
    ? { text: ['The form was not sent. These fields fail validation:', ...invalid].join('\n'), halts: true }
    : text('submitted');
}

const submit = defineTool({
  name: 'submit',
  description: 'Submit the form of an element, by default of the focused one.',
  result: '`submitted`, then evidence; or the fields that fail validation.',
  effect: 'acts',
  input: { selector: selector.optional() },
  run: (context, args) => submitAndReport(context, args.selector),
});

export const typingTools = [fill, fillForm, typeText, pressKey, submit];
