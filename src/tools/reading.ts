import { z } from 'zod';
import { readOutline, stitch } from '../safari/frame-tree.ts';
import { findFirst } from '../safari/locate.ts';
import type { Page } from '../safari/page.ts';
import { defineTool, selector, text } from './tool.ts';

export const outlineLimits = { max_depth: z.int().min(1).optional(), max_nodes: z.int().min(1).optional() };

/** The frame and element that an optional selector narrows a reading to. */
export async function readingRoot(page: Page, within: string | undefined) {
  return within === undefined ? { frame: page.top, ref: undefined } : findFirst(page, within);
}

export function limitLines(outline: string, maxNodes: number | undefined): string {
  if (outline === '') return '(Nothing is visible.)';
  const lines = maxNodes === undefined ? [] : outline.split('\n');
  if (maxNodes === undefined || lines.length <= maxNodes) return outline;
  return [...lines.slice(0, maxNodes), `(${lines.length - maxNodes} more lines are left out by max_nodes.)`].join('\n');
}

const accessibilityTree = defineTool({
  name: 'accessibility_tree',
  description:
    'The page as an outline: all visible text, and each control with a ref (e12) to use as a selector. interactive: controls only.',
  result: 'The [outline](using.md#the-outline). `max_depth` counts levels of indentation and `max_nodes` counts lines.',
  effect: 'reads',
  core: true,
  paging: 'text',
  input: { selector: selector.optional(), interactive: z.boolean().optional(), ...outlineLimits },
  async run({ page }, args) {
    const { frame, ref } = await readingRoot(page, args.selector);
    const outline = await readOutline(frame, { ref, interactive: args.interactive, maxDepth: args.max_depth });
    return text(limitLines(outline.text, args.max_nodes));
  },
});

const readText = defineTool({
  name: 'read_text',
  description: "The page's plain text. all includes hidden text.",
  result: 'Plain text, frames and shadow roots included. `mode` is `visible` by default.',
  effect: 'reads',
  paging: 'text',
  input: { mode: z.enum(['visible', 'all']).optional(), selector: selector.optional() },
  async run({ page }, args) {
    const { frame: root, ref } = await readingRoot(page, args.selector);
    const includeHidden = args.mode === 'all';
    const read = await stitch(root, (frame) =>
      frame.current.text({ ref: frame === root ? ref : undefined, includeHidden }),
    );
    return text(read.text);
  },
});

export const readingTools = [accessibilityTree, readText];
