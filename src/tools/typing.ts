import { z } from 'zod';
import { fill as fillField, readBack } from '../safari/fill.ts';
import { parseChord } from '../safari/key-chords.ts';
import * as keyboard from '../safari/keyboard.ts';
import { modifiers } from './pointer.ts';
import { defineTool, selector, text } from './tool.ts';

const fill = defineTool({
  name: 'fill',
  description:
    'Replace the value of an input, editor, select (label or value), checkbox or radio (true, false), slider or date.',
  result: '`filled`, then evidence. The value is read back, and the result says so where the page kept something else.',
  effect: 'acts',
  core: true,
  typed: ['value'],
  input: { selector, value: z.string() },
  async run({ page, scope }, { selector, value }) {
    const difference = await readBack(await fillField(page, selector, value));
    if (difference) scope.remarks.push(difference);
    return text('filled');
  },
});

const typeText = defineTool({
  name: 'type_text',
  description: 'Type key by key, at the end of the selector or into the focused element.',
  result: '`typed`, then evidence. A line feed presses Enter, and a tab presses Tab. At most 20,000 characters.',
  effect: 'acts',
  core: true,
  typed: ['text'],
  input: { text: z.string().max(20_000), selector: selector.optional() },
  async run({ page }, args) {
    await keyboard.typeText(page, args.text, args.selector);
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
  async run({ page }, args) {
    await keyboard.pressChord(page, parseChord(args.key, args.modifiers), args.selector, args.key);
    return text('pressed');
  },
});

export const typingTools = [fill, typeText, pressKey];
