import { z } from 'zod';
import * as gestures from '../../browser/input/gestures.ts';
import { parseModifiers } from '../../browser/input/key-chords.ts';
import * as pointer from '../../browser/input/pointer.ts';
import { scroll as scrollBy } from '../../browser/input/scroll.ts';
import { ToolError } from '../../common/errors.ts';
import { defineTool, selector, text } from '../tool.ts';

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
  async run(context, { selector, x, y, button = 'left', count = 1, modifiers = [] }) {
    const input = { button: BUTTONS.indexOf(button), count, modifiers: parseModifiers(modifiers) };
    if (selector !== undefined && x === undefined && y === undefined) await pointer.click(context, selector, input);
    else if (selector === undefined && x !== undefined && y !== undefined)
      await pointer.clickAt(context, { x, y }, input);
    else throw new ToolError('invalid_argument', 'click needs to know where. Give either selector, or both x and y.');
    return text('clicked');
  },
});

const hover = defineTool({
  name: 'hover',
  description: 'Move the pointer over an element.',
  result: '`hovered`, then evidence.',
  effect: 'acts',
  input: { selector },
  async run(context, args) {
    await gestures.hover(context, args.selector);
    return text('hovered');
  },
});

const drag = defineTool({
  name: 'drag',
  description: 'Drag one element onto another. Both are selectors.',
  result:
    '`dragged`, then evidence. A pointer-driven drag uses real input. HTML drag and drop is made by script, as WebDriver never drops.',
  effect: 'acts',
  input: { from: selector, to: selector },
  async run(context, { from, to }) {
    await gestures.drag(context, from, to);
    return text('dragged');
  },
});

const distance = z.number().optional();

const scroll = defineTool({
  name: 'scroll',
  description:
    'Scroll to x, y or by dx, dy; by default one screen down. selector alone is brought into view; with a distance, it is what scrolls.',
  result:
    'The new position and whether it is the end, then evidence. Where the document itself does not scroll, its main scroller does.',
  effect: 'acts',
  core: true,
  input: { selector: selector.optional(), x: distance, y: distance, dx: distance, dy: distance },
  run: async (context, { selector, x, y, dx, dy }) => text(await scrollBy(context, selector, { x, y, dx, dy })),
});

export const pointerTools = [click, hover, drag, scroll];
