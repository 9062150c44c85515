import { z } from 'zod';
import { captureWithRefs, lacksNames } from '../../browser/content/marked-screenshot.ts';
import { type ReadingRoot, readMarkdown, readPlainText } from '../../browser/content/read-page.ts';
import { readOutline } from '../../browser/core/frame-tree.ts';
import { findAll, findFirst } from '../../browser/core/locate.ts';
import { withRowNames } from '../../browser/core/row-names.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { NOTHING_VISIBLE } from '../../common/gaps.ts';
import { toInlineImage } from '../../system/images.ts';
import { defineTool, selector, text } from '../tool.ts';
import { filename, savedAs } from './output.ts';

const outlineLimits = { max_depth: z.int().min(1).optional(), max_nodes: z.int().min(1).optional() };

/** The frame and element that an optional selector narrows a reading to. */
async function readingRoot(context: TabContext, within: string | undefined): Promise<ReadingRoot> {
  if (within === undefined) return { frame: context.top, ref: undefined };
  const { matches, count } = await findAll(context, within);
  if (count > 1) context.scope.remarks.push(`This is only the first of ${count} elements that match.`);
  return matches[0] ?? findFirst(context, within);
}

function limitLines(outline: string, maxNodes: number | undefined): string {
  if (outline === '') return NOTHING_VISIBLE;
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
  input: { selector: selector.optional(), interactive: z.boolean().optional(), ...outlineLimits, filename },
  async run(context, args) {
    const { frame, ref } = await readingRoot(context, args.selector);
    const outline = await readOutline(frame, { ref, interactive: args.interactive, maxDepth: args.max_depth });
    const lines = args.interactive ? withRowNames(outline.text, context.scope.mentions) : outline.text;
    return savedAs(args.filename, '.txt', text(limitLines(lines, args.max_nodes)));
  },
});

const readText = defineTool({
  name: 'read_text',
  description: 'The plain text of a page or PDF. all includes hidden text.',
  result: 'Plain text, frames, shadow roots and [PDFs](using.md#pdfs) included. `mode` is `visible` by default.',
  effect: 'reads',
  paging: 'text',
  input: { mode: z.enum(['visible', 'all']).optional(), selector: selector.optional(), filename },
  async run(context, { mode, selector, filename }) {
    return savedAs(filename, '.txt', text(await readPlainText(await readingRoot(context, selector), mode === 'all')));
  },
});

const inspectPage = defineTool({
  name: 'inspect_page',
  description: 'The outline, plus a screenshot with refs drawn on it when many controls lack names.',
  result: 'The outline, and the screenshot where at least three controls, and a quarter of all, have no name.',
  effect: 'reads',
  paging: 'text',
  input: { ...outlineLimits, force_screenshot: z.boolean().optional() },
  async run(context, args) {
    const outline = await readOutline(context.top, { maxDepth: args.max_depth });
    const lines = text(limitLines(outline.text, args.max_nodes));
    if (!args.force_screenshot && !lacksNames(outline.text)) return lines;
    const { png, cssWidth } = await captureWithRefs(context, outline);
    return { ...lines, image: await toInlineImage(png, cssWidth) };
  },
});

const readPage = defineTool({
  name: 'read_page',
  description:
    'A page or PDF as Markdown, with link URLs. article (default) keeps the main content; section one heading or #fragment.',
  result:
    "Markdown with headings, links, tables and code. With `selector`, all of that element. With `section`, that heading's part, up to the next heading of its rank. A second block says [what `article` left out](using.md#the-main-content).",
  effect: 'reads',
  core: true,
  paging: 'text',
  input: {
    mode: z.enum(['article', 'full']).optional(),
    selector: selector.optional(),
    section: z.string().trim().min(1).max(1000).optional(),
    filename,
  },
  async run(context, { mode, selector, section, filename }) {
    const markdown = await readMarkdown(await readingRoot(context, selector), { isFull: mode === 'full', section });
    return savedAs(filename, '.md', text(markdown));
  },
});

export const readingTools = [accessibilityTree, inspectPage, readText, readPage];
