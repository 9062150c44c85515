import { z } from 'zod';
import { dragAlong, dragTo } from '../../browser/input/drag.ts';
import { parseModifiers } from '../../browser/input/key-chords.ts';
import * as pointer from '../../browser/input/pointer.ts';
import { scroll as scrollBy } from '../../browser/input/scroll.ts';
import { ToolError } from '../../common/errors.ts';
import { defineAction, selector } from '../tool.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;

export const modifiers = z.array(z.string()).max(8).optional().describe('ctrl, shift, alt, meta');

const place = { selector: selector.optional(), x: z.number().optional(), y: z.number().optional() };
const holdMs = z.int().min(0).max(30_000).optional();

function placeIn(tool: string, { selector, x, y }: z.infer<z.ZodObject<typeof place>>): pointer.Place {
  const point = x !== undefined && y !== undefined ? { x, y } : undefined;
  if (selector !== undefined && (point || (x ?? y) === undefined)) return { selector, point };
  if (selector === undefined && point) return { selector, point };
  throw new ToolError('invalid_argument', `${tool} needs to know where. Give selector, or both x and y, or all three.`);
}

const click = defineAction({
  name: 'click',
  word: 'clicked',
  description:
    "Click an element (selector: ref, CSS, text=… or xpath=…), or the point x, y of the viewport or from the element's top-left. Reports what changed.",
  result: '`clicked`, then evidence. `count` is 2 for a double click, and `hold_ms` makes a long press.',
  core: true,
  input: {
    ...place,
    button: z.enum(BUTTONS).optional(),
    count: z.int().min(1).max(10).optional(),
    hold_ms: holdMs,
    modifiers,
  },
  // On Linux it pastes what was last selected.
  sendsWords: ({ button }) => button === 'middle',
  async act(action, { button = 'left', count = 1, hold_ms, modifiers = [], ...args }) {
    if (hold_ms && count > 1)
      throw new ToolError('invalid_argument', 'A long press is a single one. Leave out count or hold_ms.');
    const input = { button: BUTTONS.indexOf(button), count, holdMs: hold_ms, modifiers: parseModifiers(modifiers) };
    return pointer.click(action, placeIn('click', args), input);
  },
});

const hover = defineAction({
  name: 'hover',
  word: 'hovered',
  description: 'Move the pointer over an element or point, given as for click.',
  result: '`hovered`, then evidence.',
  input: place,
  act: (action, args) => pointer.hover(action, placeIn('hover', args)),
});

const drag = defineAction({
  name: 'drag',
  word: 'dragged',
  description: "Drag from one element to another (selectors), or along a path of points from the first's top-left.",
  result:
    '`dragged`, then evidence. `hold_ms` waits between the press and the first move. A path is pressed at its first point and released at its last. HTML drag and drop is made by script, as WebDriver never drops.',
  input: {
    from: selector,
    to: selector.optional(),
    path: z
      .array(z.strictObject({ x: z.number(), y: z.number() }))
      .min(2)
      .max(200)
      .optional(),
    hold_ms: holdMs,
  },
  async act(action, { from, to, path, hold_ms }) {
    if (to !== undefined && !path) return dragTo(action, from, to, hold_ms);
    if (to === undefined && path) return dragAlong(action, from, path, hold_ms);
    throw new ToolError('invalid_argument', 'drag needs to know where to. Give either to or path.');
  },
});

const distance = z.number().optional();

const scroll = defineAction({
  name: 'scroll',
  word: 'scrolled',
  description:
    'Scroll to x, y or by dx, dy; by default one screen down. selector alone is brought into view; with a distance, it is what scrolls.',
  result:
    'The new position and whether it is the end, then evidence. Where the document itself does not scroll, its main scroller does. `dx` and `dy` reach the page as wheel events first, and a page that handles those, such as a map, is not scrolled as well.',

  core: true,
  input: { selector: selector.optional(), x: distance, y: distance, dx: distance, dy: distance },
  act: (action, { selector, x, y, dx, dy }) => scrollBy(action, selector, { x, y, dx, dy }),
});

export const pointerTools = [click, hover, drag, scroll];
