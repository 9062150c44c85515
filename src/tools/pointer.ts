import { z } from 'zod';
import { ToolError } from '../common/errors.ts';
import { parseModifiers } from '../safari/key-chords.ts';
import * as pointer from '../safari/pointer.ts';
import { defineTool, selector, text } from './tool.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;

export const modifiers = z.array(z.string()).max(8).optional().describe('ctrl, shift, alt, meta');

const click = defineTool({
  name: 'click',
  description:
    'Click an element (selector: ref, CSS, text=… or xpath=…), or the viewport point x, y. Reports what changed.',
  result: '`clicked`, then evidence. `count` is 2 for a double click.',
  effect: 'acts',
  core: true,
  input: {
    selector: selector.optional(),
    x: z.number().optional(),
    y: z.number().optional(),
    button: z.enum(BUTTONS).optional(),
    count: z.int().min(1).max(10).optional(),
    modifiers,
  },
  async run({ page }, { selector, x, y, button = 'left', count = 1, modifiers = [] }) {
    const input = { button: BUTTONS.indexOf(button), count, modifiers: parseModifiers(modifiers) };
    if (selector !== undefined && x === undefined && y === undefined) await pointer.click(page, selector, input);
    else if (selector === undefined && x !== undefined && y !== undefined) await pointer.clickAt(page, { x, y }, input);
    else throw new ToolError('invalid_argument', 'click needs to know where. Give either selector, or both x and y.');
    return text('clicked');
  },
});

export const pointerTools = [click];
